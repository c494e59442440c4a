//! The status line: health, lag and context use, then the one command that is due, if any is.

use super::pressure::{Gauge, Mark};
use super::{Flights, Host};
use crate::entry::Health;
use crate::error::Result;
use crate::recorder::Recorder;
use crate::say;

/// What the host says of its context.
pub struct Reading<'a> {
    pub session: Option<&'a str>,
    pub tokens: Option<u64>,
    pub window: Option<u64>,
}

pub fn line(recorder: &Recorder, reading: &Reading<'_>) -> Result<String> {
    let (lang, standing) = (recorder.lang(), recorder.standing()?);
    let (gauge, host) = gauge(&Flights::of(recorder.repo()), reading);
    let mut parts = vec![format!("✈ {}", crate::render::terminal::health(standing.health()))];
    match standing.lag_count() {
        Some(lag) => parts.push(say!(lang, "lag {lag}", "落後 {lag}", "落后 {lag}", "遅れ {lag}")),
        None => parts[0] = say!(lang, "✈ no STATE", "✈ 尚無 STATE", "✈ 尚无 STATE", "✈ STATE なし"),
    }
    parts.extend(
        gauge
            .fill(host)
            .map(|fill| say!(lang, "context {fill}%", "上下文 {fill}%", "上下文 {fill}%", "コンテキスト {fill}%")),
    );
    let next = if gauge.mark(host, None) >= Some(Mark::HeadsUp) {
        Some(if standing.lag_count() > Some(0) { "/fw-record" } else { "/compact" })
    } else if standing.is_stale() {
        Some("/fw-record")
    } else {
        (standing.health() == Some(Health::Red)).then_some("/fw-coldstart")
    };
    Ok(parts.join(" · ") + &next.map(|command| format!(" → {command}")).unwrap_or_default())
}

/// Hooks get no token counts from Claude Code, so the reading is passed on to the flight, if that needs no waiting.
fn gauge(flights: &Flights, reading: &Reading<'_>) -> (Gauge, Host) {
    let take = |gauge: &mut Gauge| {
        gauge.window = reading.window.or(gauge.window);
        reading.tokens.into_iter().for_each(|tokens| gauge.read(tokens));
    };
    let known = reading.session.and_then(|id| flights.get(id));
    let (mut gauge, host) = known.as_ref().map(|flight| (flight.gauge.clone(), flight.host)).unwrap_or_default();
    let before = (gauge.tokens, gauge.window);
    take(&mut gauge);
    let is_news = before != (gauge.tokens, gauge.window);
    if let Some(mut flight) = known.filter(|_| is_news).and_then(|flight| flights.try_lock(&flight.id).ok()) {
        take(&mut flight.state.gauge);
        let _ = flight.save();
    }
    (gauge, host.unwrap_or(Host::Claude))
}
