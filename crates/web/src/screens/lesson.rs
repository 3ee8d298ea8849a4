//! The guided round.

use gloo::{events::EventListener, timers::callback::Timeout};
use liars_dice_view::{Company, Controls, Lesson, StartItem, page::label};
use web_time::Instant;
use yew::prelude::*;

use crate::{
    driver::milliseconds,
    parts::{button, link, titled_bar},
    route::Route,
    storage::preferences,
    table::{self, Choice, Turn},
};

pub struct LessonScreen {
    lesson: Lesson,
    turn: Turn,
    epoch: Instant,
    timer: Option<Timeout>,
    _keys: EventListener,
}

pub enum LessonMessage {
    Choose(Choice),
    GoOn,
    Tick,
}

impl Component for LessonScreen {
    type Message = LessonMessage;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        Self {
            lesson: Lesson::new(&preferences::name_or_stand_in(), Controls::Buttons),
            turn: Turn::default(),
            epoch: Instant::now(),
            timer: None,
            _keys: table::on_keys(context.link().callback(LessonMessage::Choose), Callback::noop()),
        }
    }

    fn update(&mut self, context: &Context<Self>, message: LessonMessage) -> bool {
        let now = self.epoch.elapsed();
        match message {
            LessonMessage::Choose(choice) => {
                if let Some(mv) = self.turn.choose(choice, self.lesson.picker_mut()) {
                    self.lesson.play(mv, now);
                }
            }
            LessonMessage::GoOn => self.lesson.go_on(now),
            LessonMessage::Tick => {}
        }
        let link = context.link().clone();
        self.timer = self.lesson.table().deadline(now).map(|due| {
            Timeout::new(milliseconds(due.saturating_sub(now)), move || {
                link.send_message(LessonMessage::Tick)
            })
        });
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (view, company, now) = (self.lesson.table(), &Company::default(), self.epoch.elapsed());
        let picker = self.turn.view(view, &context.link().callback(LessonMessage::Choose));
        let next = if self.lesson.is_finished(now) {
            link(label::FINISH, &Route::Start)
        } else if self.lesson.waits() {
            button("primary", label::GO_ON, context.link().callback(|_| LessonMessage::GoOn))
        } else {
            Html::default()
        };
        html! {
            <>
                { titled_bar(StartItem::Learn.describe(0).0) }
                <main class="game lesson">
                    <div class="play">
                        { table::board(view, company, now) }
                        { table::own_cup(view, company, now, Html::default()) }
                        <p class="coach" aria-live="polite">
                            <b>{ label::COACH }</b>
                            { " " }
                            { self.lesson.coach(now) }
                        </p>
                        <div class="dock">
                            { picker.unwrap_or(html! { <div class="buttons">{ next }</div> }) }
                        </div>
                    </div>
                </main>
            </>
        }
    }
}
