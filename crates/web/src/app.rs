//! Chooses the screen, from the address or from a log that is dropped on the page.

use std::rc::Rc;

use gloo::{
    events::{EventListener, EventListenerOptions},
    file::File,
    utils::{document, window},
};
use liars_dice_net::{Invite, PageHost, page_host};
use liars_dice_view::{Problem, Setup, page::Server};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::{
    device,
    plan::Plan,
    route::Route,
    screens::{
        self, ClubScreen, ClubsScreen, HistoryScreen, JoinScreen, LessonScreen, LogSource,
        ReplayScreen, SetupScreen, StartScreen,
    },
    sitting::Sitting,
};

pub struct App {
    route: Route,
    /// The table that a form has just settled, which the address alone would only return to.
    settled: Option<Rc<Plan>>,
    /// A log that was dropped or chosen, which is shown in place of the route's screen.
    log: Option<File>,
    /// Counts the screens shown, so that each starts afresh.
    serial: u32,
    server: Option<Server>,
    _listeners: [EventListener; 3],
}

pub enum AppMessage {
    /// The address has changed, or its screen is to be started again.
    Moved,
    Served(Option<PageHost>),
    /// A form is filled in, or a saved table is chosen, with any standing invite.
    Settled((Setup, Option<Invite>)),
    /// A club's table is to be opened.
    Planned(Plan),
    Log(File),
}

impl Component for App {
    type Message = AppMessage;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        context.link().send_future(async { AppMessage::Served(page_host().await) });
        let (moved, dropped) = (context.link().clone(), context.link().clone());
        let active = EventListenerOptions::enable_prevent_default();
        let listeners = [
            EventListener::new(&window(), "hashchange", move |_| {
                moved.send_message(AppMessage::Moved)
            }),
            EventListener::new_with_options(
                &document(),
                "dragover",
                active,
                Event::prevent_default,
            ),
            EventListener::new_with_options(&document(), "drop", active, move |event| {
                let carried = event.unchecked_ref::<DragEvent>().data_transfer();
                if let Some(file) = carried.and_then(|carried| carried.files()?.get(0)) {
                    event.prevent_default();
                    dropped.send_message(AppMessage::Log(file.into()));
                }
            }),
        ];
        let route = Route::current();
        Self { route, settled: None, log: None, serial: 0, server: None, _listeners: listeners }
    }

    fn update(&mut self, context: &Context<Self>, message: AppMessage) -> bool {
        match message {
            AppMessage::Served(host) => {
                // A player's computer serves the page for one evening, and at an address that changes.
                if host != Some(PageHost::Player) {
                    device::keep_offline();
                    self.upgrade_if_idle();
                }
                self.server = host.map(|host| match host {
                    PageHost::Player => Server::Player,
                    PageHost::Relay => Server::Relay,
                    PageHost::Static => Server::Static,
                });
                return true;
            }
            AppMessage::Moved => {
                (self.route, self.settled, self.log) = (Route::current(), None, None)
            }
            AppMessage::Settled((setup, None)) if setup.terms.club.is_some() => {
                context
                    .link()
                    .send_future(async { AppMessage::Planned(screens::club_table(setup).await) });
                return false;
            }
            AppMessage::Planned(plan) => {
                self.route = plan.route();
                self.route.replace();
                self.settled = Some(Rc::new(plan));
            }
            AppMessage::Settled((setup, invite)) => {
                let plan = match self.route {
                    Route::OpenForm => Plan::Open(invite.unwrap_or_else(Invite::generate), setup),
                    _ => Plan::Bots(setup),
                };
                self.route = plan.route();
                self.route.replace();
                self.settled = Some(Rc::new(plan));
            }
            // A stray drop must not take a player from their table.
            AppMessage::Log(_) if matches!(self.route, Route::Bots(_) | Route::Table(_)) => {
                return false;
            }
            AppMessage::Log(file) => self.log = Some(file),
        }
        self.serial += 1;
        self.upgrade_if_idle();
        window().scroll_to_with_x_and_y(0.0, 0.0);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        html! { <div class="screen" key={self.serial}>{ self.screen(context) }</div> }
    }
}

impl App {
    fn upgrade_if_idle(&self) {
        if self.route == Route::Start && self.log.is_none() {
            device::upgrade(false);
        }
    }

    fn screen(&self, context: &Context<Self>) -> Html {
        let (link, server) = (context.link(), self.server);
        let again = link.callback(|()| AppMessage::Moved);
        if let Some(file) = &self.log {
            return html! {
                <ReplayScreen source={LogSource::File(file.clone())} on_back={again} />
            };
        }
        let sitting = |plan: Rc<Plan>| html! { <Sitting {plan} {server} on_retry={&again} /> };
        let by_invite = |text: &str, plan: fn(Invite) -> Plan| match text.parse() {
            Ok(invite) => sitting(Rc::new(plan(invite))),
            Err(why) => screens::problem(&Problem::BadInvite(format!("{why}")), Html::default()),
        };
        if let Some(plan) = &self.settled {
            return sitting(plan.clone());
        }
        match &self.route {
            Route::Start => html! { <StartScreen {server} /> },
            Route::BotsForm | Route::OpenForm => {
                let open = self.route == Route::OpenForm;
                let on_reopen = link.callback(AppMessage::Settled);
                let on_settle = on_reopen.reform(|setup| (setup, None));
                html! { <SetupScreen {open} {on_settle} {on_reopen} /> }
            }
            Route::JoinForm => html! { <JoinScreen /> },
            Route::Lessons => screens::lessons(),
            &Route::Lesson(topic) => html! { <LessonScreen {topic} /> },
            Route::History => html! { <HistoryScreen on_file={link.callback(AppMessage::Log)} /> },
            Route::Clubs => html! { <ClubsScreen /> },
            Route::Club(text) => {
                let on_plan = link.callback(AppMessage::Planned);
                html! { <ClubScreen link={text.clone()} {server} {on_plan} /> }
            }
            Route::Log(game) => {
                let on_back = Callback::from(|()| Route::History.follow());
                html! { <ReplayScreen source={LogSource::Stored(game.clone())} {on_back} /> }
            }
            Route::Bots(game) => sitting(Rc::new(Plan::ResumeBots(game.clone()))),
            Route::Watch(invite) => by_invite(invite, Plan::Watch),
            Route::Screen(invite) => by_invite(invite, Plan::Screen),
            Route::Table(invite) => by_invite(invite, Plan::Join),
        }
    }
}
