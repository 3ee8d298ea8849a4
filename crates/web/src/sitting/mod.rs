//! A visit to a table: the client's updates go into a [`Visit`], and its actions go back.

mod banter;
mod choices;
mod club;
mod evening;
mod game;
mod invitation;
mod lobby;
mod offers;
mod overlays;
mod room;
mod sounds;
mod talk;

use std::{
    cell::OnceCell,
    rc::{Rc, Weak},
};

use gloo::{events::EventListener, timers::callback::Timeout, utils::document};
use liars_dice_client::{self as client, Client, Update};
use liars_dice_protocol::{Event, Time};
use liars_dice_view::{
    Action, Arrival, Controls, Offer, Problem, Stage, Visit,
    page::{Server, label},
};
use wasm_bindgen::{JsCast, closure::Closure};
use yew::{html::Scope, prelude::*};

use self::{choices::Request, overlays::Overlay, sounds::Sounds, talk::Announcements};
use crate::{
    device,
    log::Log,
    parts::{self, button, slot},
    plan::Plan,
    route::Route,
    runtime::milliseconds,
    screens,
    storage::{TableClaim, preferences},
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
    /// Empty until it has started, and `None` once it has been closed.
    client: Option<Rc<OnceCell<Client>>>,
    /// Marks the table as this tab's, once it has been found.
    claim: Option<TableClaim>,
    turn: Turn,
    overlay: Option<Overlay>,
    announcements: Announcements,
    /// Whether someone has spoken since the player last opened the table talk.
    unread: bool,
    sounds: Sounds,
    log: Option<Rc<Log>>,
    problem: Option<Problem>,
    /// Whether the player's turn has begun since the screen was last drawn.
    turn_began: bool,
    timer: Option<Timeout>,
    /// Set while news from the session waits to be drawn.
    redraw: Option<Timeout>,
    _keys: EventListener,
}

#[expect(clippy::large_enum_variant, reason = "most messages are the large one")]
pub enum SittingMessage {
    Arrived(Arrival),
    Update(Update),
    Logged(Log),
    Stopped(Option<Problem>),
    Request(Request),
    Tick,
}

impl Component for Sitting {
    type Message = SittingMessage;
    type Properties = SittingProps;

    fn create(context: &Context<Self>) -> Self {
        let (link, plan) = (context.link().clone(), context.props().plan.clone());
        let request = link.callback(SittingMessage::Request);
        hold_screen(Some(request.reform(|()| Request::Back)));
        let client = Rc::default();
        let visiting = visit(plan.clone(), Rc::downgrade(&client), link.clone());
        link.send_future(async { SittingMessage::Stopped(visiting.await.err()) });
        Self {
            visit: new_visit(plan.invite().map_or(Arrival::AgainstBots, |_| Arrival::Joining)),
            client: Some(client),
            claim: None,
            turn: Turn::default(),
            overlay: None,
            announcements: Announcements::default(),
            unread: false,
            sounds: Sounds::new(),
            log: None,
            problem: None,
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
            SittingMessage::Arrived(arrival) => {
                self.visit = new_visit(arrival);
                true
            }
            SittingMessage::Update(update) => match self.show(&update) {
                true => true,
                false => return false,
            },
            SittingMessage::Logged(log) => {
                self.log = Some(Rc::new(log));
                true
            }
            SittingMessage::Stopped(problem) => {
                self.on_stop(problem);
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
        if let Some(problem) = &self.problem {
            return screens::problem(problem, self.remedies(problem, on_retry));
        }
        let screen = match self.visit.stage() {
            _ if matches!(*self.plan, Plan::Screen(_)) => self.room_screen(),
            Stage::Lobby(lobby) => self.lobby(lobby, *server),
            Stage::Table(table) => self.game(table),
            Stage::Outside => {
                let below = html! {
                    <>
                        { self.last_remark() }
                        <screens::WayToClub invite={self.plan.invite().map(ToString::to_string)} />
                        { parts::anchor(label::cancel(), &Route::Start) }
                    </>
                };
                screens::waiting(&self.visit.status(self.now()).text, below)
            }
        };
        html! { <>{ screen }{ slot(self.overlay(*server)) }{ self.announcements.view() }</> }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let is_asked = self.problem.is_none()
            && self.visit.table().is_some_and(|table| table.picker().is_some());
        let title = if is_asked { label::your_turn_title() } else { label::game() };
        if document().title() != title {
            document().set_title(title);
        }
        // After a slow drawing, Yew takes in news before this call. Its picker is not yet drawn.
        if self.redraw.is_none() && std::mem::take(&mut self.turn_began) {
            self.turn.take_focus();
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.close();
        hold_screen(None);
        document().set_title(label::game());
    }
}

impl Sitting {
    fn now(&self) -> Time {
        device::now()
    }

    /// Says whether the picture has changed.
    fn show(&mut self, update: &Update) -> bool {
        let (stage, now) = (std::mem::discriminant(self.visit.stage()), self.now());
        let has_changed = update.show(&mut self.visit, now);
        if stage != std::mem::discriminant(self.visit.stage()) {
            if self.claim.is_none() && self.visit.arrival() != Arrival::Watching {
                self.claim = self.plan.invite().map(TableClaim::new);
                device::keep_storage();
            }
            self.overlay = None;
            gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        if let Update::Game(Event::Start(seating)) = update {
            if self.plan.invite().is_none() {
                Route::Bots(seating.id.to_string()).replace();
                device::catch_back();
            }
            if preferences::is_cup_hidden() {
                self.visit.hide_cup();
            }
            if seating.late && preferences::name().is_empty() {
                self.overlay = Some(Overlay::Introduction);
            }
        }
        if matches!(update, Update::Game(Event::Reaction(..))) {
            self.sounds.play("reaction", 0);
        }
        if let &Update::Game(Event::Chat(seat, _)) = update {
            let is_others = self.visit.table().is_some_and(|table| table.me() != Some(seat));
            self.unread |= is_others && !matches!(self.overlay, Some(Overlay::Talk));
        }
        has_changed
    }

    fn on_stop(&mut self, problem: Option<Problem>) {
        self.problem = problem.or(self.visit.refusal());
        self.problem.take_if(|problem| matches!(problem, Problem::NothingToResume(..)));
        self.client = None;
        self.claim = None;
        hold_screen(None);
        if self.problem.is_none() {
            Route::Start.redirect();
        }
    }

    /// Does whatever the visit has due, and sets the timer for the next.
    fn catch_up(&mut self) {
        let now = self.now();
        while self.client.is_some()
            && let Some(action) = self.visit.tick(now)
        {
            self.act(action);
        }
        if let Some(client) = self.client.as_ref().and_then(|client| client.get()) {
            client.pace_bots(&mut self.visit);
        }
        self.sounds.follow(self.visit.table().and_then(|table| table.cue(now)));
        // A question that has lapsed must not come back by itself with the next late player.
        let is_late = self.offers(Offer::PutOut);
        self.overlay.take_if(|overlay| matches!(overlay, Overlay::PutOut) && !is_late);
        self.announcements.extend(self.visit.take_narration());
        let link = self.link.clone();
        self.timer = self.visit.deadline(now).filter(|_| self.client.is_some()).map(|due| {
            Timeout::new(milliseconds(due.saturating_sub(now)), move || {
                link.send_message(SittingMessage::Tick)
            })
        });
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Bell => {
                self.turn_began = true;
                self.sounds.play("turn", 0);
            }
            Action::Close => self.close(),
            action => drop(self.client().map(|client| client.perform(action))),
        }
    }

    fn client(&self) -> Option<&Client> {
        self.client.as_ref()?.get()
    }

    fn send(&self, request: client::Request) {
        if let Some(client) = self.client() {
            client.request(request);
        }
    }

    /// A seat in a game is kept, and one in a lobby is given up.
    fn close(&mut self) {
        self.client().inspect(|client| client.leave_lobby(&self.visit));
        self.client = None;
    }

    fn remedies(&self, problem: &Problem, on_retry: &Callback<()>) -> Html {
        let retry =
            if *problem == Problem::OtherTab { label::play_here() } else { label::try_again() };
        // Only a reload gives Safari its storage back.
        let on_retry = match *problem.cause() == Problem::StorageRefused {
            true => Callback::from(|_| drop(gloo::utils::window().location().reload())),
            false => on_retry.reform(|_| TableClaim::overrule()),
        };
        html! {
            <>
                { problem.may_pass().then(|| button("primary", retry, on_retry)) }
                { problem.leaves_watching().then(|| self.watch_anchor()) }
                if let Some(game) = problem.stranded_game() {
                    { button("danger", label::give_up(), self.on(Request::GiveUp(game))) }
                }
                if let Problem::GameOver(game) = problem {
                    { parts::anchor(label::replay(), &Route::Log(game.to_string())) }
                }
                { self.save_log_button() }
            </>
        }
    }

    fn watch_anchor(&self) -> Html {
        let watch = |invite: String| parts::anchor(label::watch(), &Route::Watch(invite));
        self.plan.invite().map(ToString::to_string).map(watch).unwrap_or_default()
    }

    fn save_log_button(&self) -> Option<Html> {
        let log = self.log.clone()?;
        Some(button("", label::save_log(), Callback::from(move |_| log.download())))
    }
}

/// Starts the client, and passes on its updates until it stops. Only the sitting holds the client,
/// so that it is closed when the sitting goes.
async fn visit(
    plan: Rc<Plan>,
    holder: Weak<OnceCell<Client>>,
    link: Scope<Sitting>,
) -> Result<(), Problem> {
    let store = plan.store().await?;
    if matches!(&*plan, Plan::Join(invite) if TableClaim::is_on_another(invite)) {
        return Err(Problem::OtherTab);
    }
    let (client, task) = plan.start(store.clone()).await?;
    let updates = client.updates().clone();
    let arrival = plan.invite().map_or(Arrival::AgainstBots, |_| client.arrival());
    drop(holder.upgrade().map(|holder| holder.set(client)));
    wasm_bindgen_futures::spawn_local(task);
    link.send_message(SittingMessage::Arrived(arrival));
    if arrival == Arrival::AgainstBots && !store.is_lasting() {
        link.send_message(SittingMessage::Update(Update::Notice(label::unsaved().to_owned())));
    }
    while let Some(update) = updates.next().await {
        match update {
            Update::Failed(why) => return Err(why.problem().clone()),
            Update::Logged(name) => {
                let log = Log::read(&store, &name.to_string_lossy()).await;
                link.send_message_batch(Vec::from_iter(log.map(SittingMessage::Logged)));
            }
            Update::Invite { .. } if plan.invite().is_none() => {}
            update => link.send_message(SittingMessage::Update(update)),
        }
    }
    Ok(())
}

/// While there is a handler for Back, the screen stays awake and the page keeps its version.
fn hold_screen(on_back: Option<Callback<()>>) {
    device::stay_awake(on_back.is_some());
    device::note_seated(on_back.is_some());
    let ask = on_back.map(|on_back| Closure::<dyn Fn()>::new(move || on_back.emit(())));
    device::ask_on_back(ask.map(|ask| ask.into_js_value().unchecked_into()));
}

fn new_visit(arrival: Arrival) -> Visit {
    Visit::new(arrival, Controls::Buttons).narrated(false).with_short_names(|name| {
        match name.char_indices().nth(NAME_LENGTH) {
            Some((end, _)) => format!("{}…", &name[..end]),
            None => name.to_owned(),
        }
    })
}
