//! A visit to a table: the session's updates go into a [`Visit`], and its actions go back.

mod choices;
mod club;
mod evening;
mod game;
mod invitation;
mod lobby;
mod offers;
mod overlays;
mod talk;

use std::rc::Rc;

use gloo::{events::EventListener, timers::callback::Timeout, utils::document};
use liars_dice_protocol::{Event, Intent, Time, TurnedAway};
use liars_dice_view::{
    Action, Arrival, Controls, Offer, Stage, Visit,
    page::{Mishap, Server, label},
};
use tokio::sync::mpsc::UnboundedSender;
use web_time::Instant;
use yew::{html::Scope, prelude::*};

use self::{choices::Request, overlays::Overlay, talk::Announcements};
use crate::{
    device,
    driver::{self, Input, Plan, Update, milliseconds},
    parts::{self, button, slot},
    route::Route,
    screens,
    storage::{Log, preferences},
    table::{self, Turn},
};

/// The most characters of a name that stand in a sentence.
const NAME_LENGTH: usize = 16;

#[derive(Properties)]
pub struct SittingProps {
    /// Only the first is used, since a sitting never moves to another table.
    pub plan: Rc<Plan>,
    pub server: Option<Server>,
    pub on_retry: Callback<()>,
}

impl PartialEq for SittingProps {
    fn eq(&self, other: &Self) -> bool {
        self.server == other.server
    }
}

pub struct Sitting {
    link: Scope<Self>,
    plan: Rc<Plan>,
    visit: Visit,
    /// `None` once the session has been closed.
    inputs: Option<UnboundedSender<Input>>,
    epoch: Instant,
    turn: Turn,
    overlay: Option<Overlay>,
    announcements: Announcements,
    /// Whether someone has spoken since the player last opened the table talk.
    unread: bool,
    sound: bool,
    log: Option<Rc<Log>>,
    /// The game that an earlier visit played at this table.
    last_game: Option<String>,
    mishap: Option<Mishap>,
    /// Whether the player's turn has begun since the screen was last drawn.
    turn_began: bool,
    timer: Option<Timeout>,
    /// Set while news from the session waits to be drawn.
    redraw: Option<Timeout>,
    _keys: EventListener,
}

#[expect(clippy::large_enum_variant, reason = "most messages are the large one")]
pub enum SittingMessage {
    Update(Update),
    Request(Request),
    Tick,
}

impl Component for Sitting {
    type Message = SittingMessage;
    type Properties = SittingProps;

    fn create(context: &Context<Self>) -> Self {
        let (link, plan) = (context.link().clone(), context.props().plan.clone());
        let request = link.callback(SittingMessage::Request);
        device::stay_awake(true);
        Self {
            visit: new_visit(if plan.invite().is_some() {
                Arrival::Joining
            } else {
                Arrival::AgainstBots
            }),
            inputs: Some(driver::start(plan.clone(), link.callback(SittingMessage::Update))),
            epoch: Instant::now(),
            turn: Turn::default(),
            overlay: None,
            announcements: Announcements::default(),
            unread: false,
            sound: preferences::sound(),
            log: None,
            last_game: None,
            mishap: None,
            turn_began: false,
            timer: None,
            redraw: None,
            _keys: table::on_keys(request.reform(Request::Choose), request.reform(Request::Key)),
            link,
            plan,
        }
    }

    fn update(&mut self, _: &Context<Self>, message: SittingMessage) -> bool {
        let is_sending = |visit: &Visit| {
            visit
                .table()
                .is_some_and(|table| table.picker().is_some() && table.unanswered_turn().is_none())
        };
        let waits = match message {
            SittingMessage::Update(Update::Link(key, link)) => {
                if !self.visit.link(key, link) {
                    return false;
                }
                true
            }
            SittingMessage::Update(update) => {
                self.on_update(update);
                true
            }
            SittingMessage::Request(request) => {
                let was_sending = is_sending(&self.visit);
                self.on_request(request);
                if is_sending(&self.visit) && !was_sending {
                    // The move itself will be news in a moment.
                    return false;
                }
                false
            }
            SittingMessage::Tick => {
                self.redraw = None;
                false
            }
        };
        self.catch_up();
        // Drawing takes longer than sending, so the network has its turn first.
        if waits && self.redraw.is_none() {
            let link = self.link.clone();
            self.redraw = Some(Timeout::new(0, move || link.send_message(SittingMessage::Tick)));
        }
        !waits
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let SittingProps { server, on_retry, .. } = context.props();
        if let Some(mishap) = &self.mishap {
            return screens::mishap(mishap, self.remedies(mishap, on_retry));
        }
        let screen = match self.visit.stage() {
            Stage::Lobby(lobby) => self.lobby(lobby, *server),
            Stage::Table(table) => self.game(table),
            _ => {
                let below = html! {
                    <>{ self.last_remark() }{ parts::link(label::CANCEL, &Route::Start) }</>
                };
                screens::waiting(&self.visit.status(self.now()).text, below)
            }
        };
        html! { <>{ screen }{ slot(self.overlay(*server)) }{ self.announcements.view() }</> }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let is_asked = self.mishap.is_none()
            && self.visit.table().is_some_and(|table| table.picker().is_some());
        let title = if is_asked { label::YOUR_TURN_TITLE } else { label::GAME };
        if document().title() != title {
            document().set_title(title);
        }
        if std::mem::take(&mut self.turn_began) {
            self.turn.take_focus();
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.close();
        device::stay_awake(false);
        document().set_title(label::GAME);
    }
}

impl Sitting {
    fn now(&self) -> Time {
        self.epoch.elapsed()
    }

    fn on_update(&mut self, update: Update) {
        match update {
            Update::Arrived { arrival, last_game } => {
                (self.visit, self.last_game) = (new_visit(arrival), last_game)
            }
            Update::Game(event) => {
                let stage = std::mem::discriminant(self.visit.stage());
                self.visit.event(&event, self.now());
                if stage != std::mem::discriminant(self.visit.stage()) {
                    self.overlay = None;
                    gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0);
                }
                if let Event::Chat(seat, _) = event {
                    let is_others =
                        self.visit.table().is_some_and(|table| table.me() != Some(seat));
                    self.unread |= is_others && !matches!(self.overlay, Some(Overlay::Talk));
                }
            }
            Update::Invite { code, command, url } => self.visit.invite(code, command, url),
            Update::Club(table) => self.visit.club_news(*table),
            Update::Notice(notice) => self.visit.notice(&notice),
            Update::Logged(log) => self.log = Some(log),
            Update::Link(..) => {}
            Update::Stopped(outcome) => self.on_stop(outcome),
        }
    }

    fn on_stop(&mut self, outcome: Result<(), Mishap>) {
        let turned_away = self.visit.turned_away().filter(|&why| why != TurnedAway::Left);
        let is_back_too_late = self.last_game.is_some()
            && self.visit.arrival() == Arrival::Joining
            && self.visit.terms().is_none();
        self.mishap = match outcome.err().or(turned_away.map(Mishap::TurnedAway)) {
            Some(Mishap::Unreachable(_) | Mishap::TurnedAway(TurnedAway::Seated))
                if is_back_too_late =>
            {
                Some(Mishap::GameOver)
            }
            mishap => mishap,
        };
        self.inputs = None;
        device::stay_awake(false);
        if self.mishap.is_none() {
            Route::Start.follow();
        }
    }

    /// Does whatever the visit has due, and sets the timer for the next.
    fn catch_up(&mut self) {
        let now = self.now();
        while self.inputs.is_some()
            && let Some(action) = self.visit.tick(now)
        {
            self.act(action);
        }
        if let Some(hold) = self.visit.take_bots_hold() {
            self.send(Input::HoldBots(hold));
        }
        // A question that has lapsed must not come back by itself with the next late player.
        let is_late = self.offers(Offer::PutOut);
        self.overlay.take_if(|overlay| matches!(overlay, Overlay::PutOut) && !is_late);
        self.announcements.extend(self.visit.take_narration());
        let link = self.link.clone();
        self.timer = self.visit.deadline(now).filter(|_| self.inputs.is_some()).map(|due| {
            Timeout::new(milliseconds(due.saturating_sub(now)), move || {
                link.send_message(SittingMessage::Tick)
            })
        });
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Send(intent) => self.send(Input::Intent(intent)),
            Action::AddBot(level) => self.send(Input::AddBot(level)),
            Action::ClaimMembership(name) => self.send(Input::ClaimMembership(name)),
            Action::ApproveTie(key) => self.send(Input::ApproveTie(key)),
            Action::Bell => {
                self.turn_began = true;
                if self.sound {
                    device::ring();
                }
            }
            Action::SaveTable(name, terms, keeps) => self.save_table(name, terms, keeps),
            Action::Close => self.close(),
            _ => {}
        }
    }

    fn send(&self, input: Input) {
        // A session that has stopped says so in its last update.
        if let Some(inputs) = &self.inputs {
            let _ = inputs.send(input);
        }
    }

    /// A seat in a game is kept. One in a lobby is given up, so that the others do not wait for it.
    fn close(&mut self) {
        if self.visit.lobby().is_some() && self.visit.turned_away().is_none() {
            self.send(Input::Intent(Intent::Leave));
        }
        self.inputs = None;
    }

    fn remedies(&self, mishap: &Mishap, on_retry: &Callback<()>) -> Html {
        let retry = if *mishap == Mishap::OtherTab { label::PLAY_HERE } else { label::TRY_AGAIN };
        let played = self.last_game.clone().filter(|_| *mishap == Mishap::GameOver);
        html! {
            <>
                { mishap.may_pass().then(|| button("primary", retry, on_retry.reform(drop))) }
                { mishap.leaves_watching().then(|| self.watch_link()) }
                if mishap.strands_a_seat() {
                    { button("danger", label::GIVE_UP, self.on(Request::GiveUp)) }
                }
                { played.map(|game| parts::link(label::REPLAY, &Route::Log(game))) }
                { self.save_log_button() }
            </>
        }
    }

    fn watch_link(&self) -> Html {
        let watch = |invite: String| parts::link(label::WATCH, &Route::Watch(invite));
        self.plan.invite().map(ToString::to_string).map(watch).unwrap_or_default()
    }

    fn save_log_button(&self) -> Option<Html> {
        let log = self.log.clone()?;
        Some(button("", label::SAVE_LOG, Callback::from(move |_| log.download())))
    }
}

fn new_visit(arrival: Arrival) -> Visit {
    Visit::new(arrival, Controls::Buttons).narrated(false).with_short_names(|name| {
        match name.char_indices().nth(NAME_LENGTH) {
            Some((end, _)) => format!("{}…", &name[..end]),
            None => name.to_owned(),
        }
    })
}
