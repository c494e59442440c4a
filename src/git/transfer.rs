//! Fetch and push.
