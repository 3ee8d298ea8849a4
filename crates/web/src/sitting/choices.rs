//! What comes of each thing that the player does.

use liars_dice_client::{self as client, seats};
use liars_dice_protocol::{Hash, Intent, Text};
use liars_dice_rules::words;
use liars_dice_view::{Command, Offer, page::label};
use yew::Callback;

use super::{Overlay, Sitting, SittingMessage};
use crate::{
    device,
    route::Route,
    storage::{TabStore, preferences},
    table::{self, Choice},
};

/// Something that the player has asked for.
#[derive(Clone)]
pub enum Request {
    Offer(Offer),
    /// The offer with this key, if there is one.
    Key(String),
    Choose(Choice),
    Command(Command),
    SitDown(String),
    /// Take the witness's place under this name.
    Witness(String),
    Say(String),
    /// A typed name, and the command that takes it.
    Named(String, fn(Text) -> Command),
    Show(Option<Overlay>),
    ToggleSound,
    /// Share a picture of how the game ended.
    Share,
    StepAway,
    /// The browser's Back, with no sheet open.
    Back,
    /// Delete the saved seat of this game, which cannot be played.
    GiveUp(Hash),
}

impl Sitting {
    /// A handler that makes `request`.
    pub(super) fn on<E: 'static>(&self, request: Request) -> Callback<E> {
        self.link.callback(move |_| SittingMessage::Request(request.clone()))
    }

    /// A handler that makes a request of what it is given.
    pub(super) fn on_value<T: 'static>(&self, request: fn(T) -> Request) -> Callback<T> {
        self.link.callback(move |value| SittingMessage::Request(request(value)))
    }

    pub(super) fn on_request(&mut self, request: Request) {
        self.visit.dismiss_reply();
        match request {
            Request::Offer(offer) => self.take_up(offer),
            Request::Key(key) => {
                if let Some(offer) =
                    self.visit.offers().into_iter().find(|offer| offer.key() == key)
                {
                    self.take_up(offer);
                }
            }
            Request::Choose(choice) => {
                // The second tap of a double one finds the move already on its way.
                let is_due =
                    self.visit.table().is_some_and(|table| table.unanswered_turn().is_some());
                if let Some(mv) =
                    self.turn.choose(choice, self.visit.picker_mut()).filter(|_| is_due)
                {
                    self.obey(Command::Intend(Intent::Move(mv)));
                }
            }
            Request::Command(command) => {
                self.overlay = None;
                self.obey(command);
            }
            Request::SitDown(name) => {
                if let Some(name) = self.adopt_name(&name) {
                    self.send(match self.offers(Offer::Tie) {
                        true => client::Request::Club(liars_dice_club::ClubRequest::Join(name)),
                        false => client::Request::SitDownAs(name),
                    });
                }
            }
            Request::Witness(name) => {
                if let Some(name) = self.adopt_name(&name) {
                    self.send(client::Request::Intent(Intent::Rename(name)));
                    self.take_up(Offer::Witness);
                }
            }
            Request::Say(text) if text.trim().is_empty() => {}
            Request::Say(text) => match Text::chat(&text) {
                Ok(text) => self.obey(Command::Intend(Intent::Say(text))),
                Err(why) => self.visit.reply(&words::sentence(why)),
            },
            Request::Named(typed, command) => self.on_named(&typed, command),
            Request::Show(overlay) => self.overlay = overlay,
            Request::ToggleSound => self.sounds.toggle(),
            Request::Share => self.visit.table().into_iter().for_each(table::share),
            Request::StepAway => self.close(),
            Request::Back if self.visit.quit_choices().is_some() => self.take_up(Offer::Quit),
            Request::Back if self.visit.table().is_some() => self.overlay = Some(Overlay::Leave),
            Request::Back => self.close(),
            Request::GiveUp(game) => {
                wasm_bindgen_futures::spawn_local(async move {
                    // If this fails, the start screen still lists the game.
                    let _ = seats::give_up(&TabStore::default(), game).await;
                    Route::Start.follow();
                });
            }
        }
    }

    /// Remembers a typed name, or says why it will not do.
    fn adopt_name(&mut self, typed: &str) -> Option<Text> {
        let name = Text::name(typed).map_err(|why| self.visit.reply(&words::sentence(why))).ok()?;
        preferences::set_name(&name.to_string());
        Some(name)
    }

    /// An offer that opens no page is the visit's to carry out, whatever it is.
    fn take_up(&mut self, offer: Offer) {
        self.overlay = match offer {
            Offer::Chat => {
                self.unread = false;
                Some(Overlay::Talk)
            }
            Offer::AddBot => Some(Overlay::AddBot),
            Offer::ChangeTerms => Some(Overlay::Terms),
            Offer::SaveTable => Some(Overlay::SaveTable),
            Offer::Rename => Some(Overlay::Rename),
            Offer::Standings => Some(Overlay::Standings),
            Offer::Proof => Some(Overlay::Proof),
            Offer::Review => Some(Overlay::Review),
            Offer::Bids => Some(Overlay::Bids),
            Offer::ShowInvite => Some(Overlay::Invite),
            Offer::Help => Some(Overlay::Help),
            Offer::PutOut if !matches!(self.overlay, Some(Overlay::PutOut)) => {
                Some(Overlay::PutOut)
            }
            Offer::Quit if self.visit.quit_choices().is_some() => Some(Overlay::Quit),
            Offer::Quit => return self.close(),
            Offer::CopyInvite => return self.copy_url(),
            _ => {
                self.visit.take_up(offer).into_iter().for_each(|action| self.act(action));
                if let Some(table) = self.visit.table().filter(|_| offer == Offer::HideCup) {
                    preferences::set_cup_hidden(table.is_cup_hidden());
                }
                None
            }
        };
    }

    fn copy_url(&mut self) {
        let Some(invitation) = self.visit.invitation() else { return };
        let is_copied = device::copy(invitation.url.as_ref().unwrap_or(&invitation.command));
        self.visit.reply(if is_copied { label::copied() } else { label::not_copied() });
    }

    fn obey(&mut self, command: Command) {
        match self.visit.obey(command) {
            Ok(action) => action.into_iter().for_each(|action| self.act(action)),
            Err(why) => self.visit.reply(&why),
        }
    }
}
