//! A player's face, drawn from its parts on a square of 32.

use liars_dice_view::{Avatar, Colour, Eyes, Mouth};
use serde::Serialize;
use yew::prelude::*;

const INK: &str = "#22201b";

const HEADS: [&str; Avatar::HEADS] = [
    "M16 7a12 12 0 1 0 .01 0z",
    "M10 8h12a6 6 0 0 1 6 6v11a6 6 0 0 1-6 6H10a6 6 0 0 1-6-6V14a6 6 0 0 1 6-6z",
    "M16 7c7 0 9 5 10 9s3 6 3 9c0 5-7 6-13 6S3 30 3 25c0-3 2-5 3-9s3-9 10-9z",
    "M4 13c0-4 5-6 12-6s12 2 12 6v6c0 7-6 12-12 12S4 26 4 19z",
];

const HATS: [&str; Avatar::HATS] = [
    "M0 13C4 11 6 2 16 2s12 9 16 11c-5 1-10-1-16-1S5 14 0 13z",
    "M4 15C4 8 9 5 16 5s12 3 12 9l4 3-4 1-1-4C20 12 11 12 4 15z",
    "M7 12L5 2l6 5 5-6 5 6 6-5-2 10z",
    "M9 1h14v9h5v3H4v-3h5z",
    "M5 13c0-5 4-8 9-8.5a2.5 2.5 0 1 1 4 0c5 .5 9 3.5 9 8.5z",
    "M7 13C2 11 1 6 3 1c1 4 4 6 8 7zM25 13c5-2 6-7 4-12-1 4-4 6-8 7z",
    "M5 14L4 6l5 2 2-6 4 4 4-5 2 6 6-2-1 4 2 5c-7-4-16-4-23 0z",
    "M16 8L7 2v11zM16 8l9-6v11zM16 5a3 3 0 1 0 .01 0z",
];

/// One shape of a face, for an `svg` or a canvas.
#[derive(Serialize)]
pub struct Layer {
    path: &'static str,
    fill: String,
    stroke: &'static str,
}

/// The shapes of a face, from the back.
pub fn layers(avatar: Avatar) -> [Layer; 4] {
    let solid = |path, colour: Colour, lightness| {
        let fill = format!("hsl({} 72% {lightness}%)", colour.index() * 360 / Colour::COUNT);
        Layer { path, fill, stroke: "none" }
    };
    let feature = |(path, fill): (_, &str)| Layer { path, fill: fill.to_owned(), stroke: INK };
    let eyes = match avatar.eyes {
        Eyes::Dots => ("M11.5 17a1 1 0 1 0 .01 0zm9 0a1 1 0 1 0 .01 0z", INK),
        Eyes::Wide => ("M11 15a3 3 0 1 0 .01 0zm10 0a3 3 0 1 0 .01 0zM11 18h.01M21 18h.01", "#fff"),
        Eyes::Happy => ("M9 19q2.5-4 5 0m4 0q2.5-4 5 0", "none"),
        Eyes::Narrow => ("M8.5 17.5h5m-2 0v1.5M18.5 16.5l5-1.5M21 18.5v.5", "none"),
        Eyes::Wink => ("M11.5 16.5v2.5M23 16l-4 2 4 1.5", "none"),
        Eyes::Patch => ("M11.5 17v1.5M14 13.5l13 5M21 16a2.3 2.3 0 1 0 .01 0z", INK),
        Eyes::Shades => ("M6 16h20M8 16v2q3 3 6 0v-2zm10 0v2q3 3 6 0v-2z", INK),
        Eyes::Shut => ("M9 16l4 2-4 2m14-4l-4 2 4 2", "none"),
    };
    let mouth = match avatar.mouth {
        Mouth::Smile => ("M11.5 23.5q4.5 5 9 0", "none"),
        Mouth::Grin => ("M11 23h10c-1 6-9 6-10 0z", "#fff"),
        Mouth::Flat => ("M12.5 25h7", "none"),
        Mouth::Skew => ("M12 26q2-2 4-1t4-1.5", "none"),
        Mouth::Open => ("M16 23.5a1.7 2 0 1 0 .01 0z", INK),
        Mouth::Moustache => ("M16 23q-3 3-7 1 4 0 5-1.5zm0 0q3 3 7 1-4 0-5-1.5z", INK),
        Mouth::Beard => ("M12 23.5q4 2 8 0M14 27.5h4l-2 3z", INK),
        Mouth::Frown => ("M12 26.5q4-4.5 8 0", "none"),
    };
    [
        solid(HEADS[avatar.head], avatar.colour, 68),
        solid(HATS[avatar.hat], avatar.hat_colour, 54),
        feature(eyes),
        feature(mouth),
    ]
}

#[derive(PartialEq, Properties)]
struct FaceProps {
    avatar: Avatar,
}

/// It is a component so that a face which has not changed costs nothing to draw again.
#[component]
fn Face(props: &FaceProps) -> Html {
    let shape = |Layer { path, fill, stroke }| html! { <path d={path} {fill} {stroke} /> };
    html! {
        <svg class="avatar" viewBox="0 0 32 32" aria-hidden="true">
            { for layers(props.avatar).map(shape) }
        </svg>
    }
}

pub fn face(avatar: Avatar) -> Html {
    html! { <Face {avatar} /> }
}

/// The class that gives a player's things their colour.
pub fn colour(colour: Colour) -> String {
    format!("c{}", colour.index())
}

/// A name after its player's face. `bdi` keeps its direction from the text around it.
pub fn player(avatar: Avatar, name: &str) -> Html {
    html! { <span class="who">{ face(avatar) }<bdi>{ name }</bdi></span> }
}
