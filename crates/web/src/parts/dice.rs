//! Dice, drawn from the sprite in `index.html`.

use liars_dice_view::{Die, Tone, page};
use yew::prelude::*;

use super::colour;

/// One die, for the eye alone.
pub fn die(die: Die) -> Html {
    let tone = |tone| match tone {
        Tone::Lit => classes!("lit"),
        Tone::Dull => classes!("dull"),
        Tone::Plain => classes!(),
    };
    let (picture, class) = match die {
        Die::Face(face, its) => (format!("#d{face}"), tone(its)),
        Die::Skull(its) => ("#skull".to_owned(), tone(its)),
        Die::Hidden(its) => ("#unseen".to_owned(), classes!("unseen", colour(its))),
        Die::Going => ("#going".to_owned(), classes!("going")),
        Die::Gone => ("#side".to_owned(), classes!("gone")),
    };
    html! {
        <svg class={classes!("die", class)} viewBox="0 0 24 24" aria-hidden="true">
            <use href={picture} />
        </svg>
    }
}

/// A row of dice, which a screen reader says as one thing.
pub fn dice(row: &[Die]) -> Html {
    html! {
        <span class="dice" role="img" aria-label={page::dice_aloud(row)}>
            { for row.iter().copied().map(die) }
        </span>
    }
}
