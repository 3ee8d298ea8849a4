//! The list of lessons, and one lesson.

use gloo::{events::EventListener, timers::callback::Timeout};
use liars_dice_view::{Contacts, Controls, Die, Lesson, StartItem, Tone, Topic, page::label};
use web_time::Instant;
use yew::prelude::*;

use crate::{
    parts::{anchor, bar, button, die, icon_button, titled_bar},
    route::Route,
    runtime::milliseconds,
    storage::preferences,
    table::{self, Choice, Turn},
};

pub fn lessons() -> Html {
    let entry = |(face, &topic): (u8, &Topic)| {
        let (name, about) = topic.describe();
        html! {
            <a class="entry" href={Route::Lesson(topic).to_string()}>
                { die(Die::Face(face, Tone::Plain)) }
                <span><b>{ name }</b><small>{ about }</small></span>
            </a>
        }
    };
    html! {
        <>
            { titled_bar(StartItem::Learn.describe(0).0) }
            <main class="column">
                <nav class="entries">{ for (1..).zip(Topic::ALL).map(entry) }</nav>
            </main>
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct LessonProps {
    pub topic: Topic,
}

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
    type Properties = LessonProps;

    fn create(context: &Context<Self>) -> Self {
        let topic = context.props().topic;
        Self {
            lesson: Lesson::on(topic, &preferences::name_or_stand_in(), Controls::Buttons),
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
        let (view, contacts, now) =
            (self.lesson.table(), &Contacts::default(), self.epoch.elapsed());
        let picker = self.turn.view(view, &context.link().callback(LessonMessage::Choose));
        let topic = self.lesson.topic();
        let back = icon_button("back", label::back(), Callback::from(|_| Route::Lessons.follow()));
        let next = if self.lesson.is_finished(now) {
            let next = topic.next().map(|next| anchor(label::next_lesson(), &Route::Lesson(next)));
            [anchor(label::finish(), &Route::Start)].into_iter().chain(next).collect()
        } else if self.lesson.waits() {
            button("primary", label::go_on(), context.link().callback(|_| LessonMessage::GoOn))
        } else {
            Html::default()
        };
        html! {
            <>
                { bar(back, topic.describe().0.into(), Html::default()) }
                <main class="game lesson">
                    <div class="play">
                        { table::board(view, contacts, now) }
                        { table::own_cup(view, contacts, now) }
                        <p class="coach" aria-live="polite">
                            <b>{ label::coach() }</b>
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
