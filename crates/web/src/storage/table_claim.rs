//! Which table a tab of this browser is at. One key can be at only one, so a link to another must
//! ask before it stops that tab. A tab in the background cannot answer, which is why this is stored.

use gloo::{events::EventListener, utils::window};
use liars_dice_net::Invite;
use liars_dice_protocol::wire;

use super::preferences;
use crate::plan::EVENING;

const KEY: &str = "liars-dice/table";

/// It lasts until it is dropped, or its page is closed.
pub struct TableClaim {
    text: String,
    _on_close: EventListener,
}

impl TableClaim {
    pub fn new(invite: &Invite) -> Self {
        let text = format!("{} {}", name(invite), js_sys::Date::now() as u64);
        preferences::set(KEY, &text);
        let own = text.clone();
        Self { text, _on_close: EventListener::new(&window(), "pagehide", move |_| release(&own)) }
    }

    /// A browser that was killed has left its claim, so an old one does not count.
    pub fn is_on_another(invite: &Invite) -> bool {
        let text = preferences::get(KEY).unwrap_or_default();
        let Some((table, made)) = text.split_once(' ') else { return false };
        let age = (js_sys::Date::now() as u64).saturating_sub(made.parse().unwrap_or_default());
        table != name(invite) && u128::from(age) < EVENING.as_millis()
    }

    pub fn overrule() {
        preferences::remove(KEY);
    }
}

impl Drop for TableClaim {
    fn drop(&mut self) {
        release(&self.text);
    }
}

fn release(own: &str) {
    if preferences::get(KEY).is_some_and(|text| text == own) {
        preferences::remove(KEY);
    }
}

/// The code is a secret, so it is not stored here.
fn name(invite: &Invite) -> String {
    format!("{:.16}", wire::sha256(invite.code().as_bytes()))
}
