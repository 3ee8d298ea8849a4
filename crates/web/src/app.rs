//! Chooses the screen, from the address or from a log that is dropped on the page.

use std::rc::Rc;

use gloo::{
    events::{EventListener, EventListenerOptions},
    file::File,
    utils::{document, window},
};
use liars_dice_net::{Invite, PageHost, page_host};
use liars_dice_view::{
    Setup,
    page::{Mishap, Server},
};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::{
    driver::Plan,
    route::Route,
    screens::{
        self, HistoryScreen, JoinScreen, LessonScreen, LogSource, ReplayScreen, SetupScreen,
        StartScreen,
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
    Served(PageHost),
    /// A form is filled in, or a saved table is chosen, with any standing invite.
    Settled((Setup, Option<Invite>)),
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

    fn update(&mut self, _: &Context<Self>, message: AppMessage) -> bool {
        match message {
            AppMessage::Served(host) => {
                self.server = Some(match host {
                    PageHost::Player => Server::Player,
                    PageHost::Relay => Server::Relay,
                    _ => Server::Other,
                });
                return true;
            }
            AppMessage::Moved => {
                (self.route, self.settled, self.log) = (Route::current(), None, None)
            }
            AppMessage::Settled((setup, invite)) => {
                let plan = match self.route {
                    Route::OpenForm => Plan::Open(invite.unwrap_or_else(Invite::generate), setup),
                    _ => Plan::Bots(Some(setup)),
                };
                self.route = plan.route();
                self.route.replace();
                self.settled = Some(Rc::new(plan));
            }
            // A stray drop must not take a player from their table.
            AppMessage::Log(_) if matches!(self.route, Route::Bots | Route::Table(_)) => {
                return false;
            }
            AppMessage::Log(file) => self.log = Some(file),
        }
        self.serial += 1;
        window().scroll_to_with_x_and_y(0.0, 0.0);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        html! { <div class="screen" key={self.serial}>{ self.screen(context) }</div> }
    }
}

impl App {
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
            Err(why) => screens::mishap(&Mishap::BadLink(format!("{why}")), Html::default()),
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
            Route::Log(game) => {
                let on_back = |()| Route::History.follow();
                html! { <ReplayScreen source={LogSource::Stored(game.clone())} {on_back} /> }
            }
            Route::Bots => sitting(Rc::new(Plan::Bots(None))),
            Route::Watch(invite) => by_invite(invite, Plan::Watch),
            Route::Table(invite) => by_invite(invite, Plan::Join),
        }
    }
}
