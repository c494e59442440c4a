//! Answers about the code that were costly to work out, kept in the index.
//!
//! Reading a hundred items may give a hundred new answers, so they are written together when the command ends. Losing
//! them only costs time, and a failure to write is ignored.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::git::Oid;
use crate::store::Store;

/// A long listing writes its answers whenever it has this many.
const MAX_UNWRITTEN: usize = 2000;

pub(super) struct Memo {
    store: Rc<Store>,
    answers: RefCell<HashMap<Oid, String>>,
    marks: RefCell<Vec<(String, Oid)>>,
    /// The index that the unwritten answers belong to. A redaction replaces the index, and they must go with it.
    generation: Cell<Option<i64>>,
}

impl Memo {
    pub(crate) fn new(store: Rc<Store>) -> Self {
        Self { store, answers: RefCell::default(), marks: RefCell::default(), generation: Cell::new(None) }
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: Oid) -> Result<Option<T>> {
        let unwritten = self.answers.borrow().get(&key).cloned();
        let stored = || self.store.db().value::<String>("SELECT json FROM memo WHERE key = ?", [key]);
        let json = unwritten.map_or_else(stored, |json| Ok(Some(json)))?;
        Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
    }

    pub(crate) fn set(&self, key: Oid, answer: &impl Serialize) -> Result<()> {
        if self.answers.borrow().len() >= MAX_UNWRITTEN {
            self.write().ok();
        }
        if self.generation.get().is_none() {
            self.generation.set(Some(self.store.generation()?));
        }
        self.answers.borrow_mut().insert(key, serde_json::to_string(answer)?);
        Ok(())
    }

    /// As [`Store::mark`]. It is written with the next answers.
    pub(crate) fn mark(&self, mark: String, oid: Oid) {
        self.marks.borrow_mut().push((mark, oid));
    }

    pub(crate) fn marked(&self, mark: &str) -> Result<Vec<Oid>> {
        let mut marked = self.store.marked(mark)?;
        marked.extend(self.marks.borrow().iter().filter(|(name, _)| name == mark).map(|&(_, oid)| oid));
        Ok(marked)
    }

    fn write(&self) -> Result<()> {
        let (answers, marks, db) = (self.answers.take(), self.marks.take(), self.store.db());
        let Some(generation) = self.generation.take() else { return Ok(()) };
        db.write_if_free(|| {
            if self.store.generation()? == generation {
                for (key, json) in answers {
                    db.execute("REPLACE INTO memo VALUES (?, ?)", (key, json))?;
                }
                for (mark, oid) in marks {
                    self.store.mark(&mark, oid)?;
                }
            }
            Ok(())
        })
    }
}

impl Drop for Memo {
    fn drop(&mut self) {
        self.write().ok();
    }
}
