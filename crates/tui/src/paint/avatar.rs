//! A player's face in five columns: `(^_^)`.

use liars_dice_view::{Avatar, Eyes, Mouth};
use ratatui::text::Span;

use crate::Look;

const HEADS: [[char; 2]; Avatar::HEADS] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>']];

pub(crate) fn face(look: Look, avatar: Avatar) -> Span<'static> {
    let [open, close] = HEADS[avatar.head];
    let [left, right] = match avatar.eyes {
        Eyes::Dots => ['\'', '\''],
        Eyes::Wide => ['0', '0'],
        Eyes::Happy => ['^', '^'],
        Eyes::Narrow => ['-', '-'],
        Eyes::Wink => ['^', '-'],
        Eyes::Patch => ['\'', '#'],
        Eyes::Shades => ['=', '='],
        Eyes::Shut => ['>', '<'],
    };
    let mouth = match avatar.mouth {
        Mouth::Smile => 'u',
        Mouth::Grin => 'v',
        Mouth::Flat => '_',
        Mouth::Skew => '~',
        Mouth::Open => 'o',
        Mouth::Moustache => 'm',
        Mouth::Beard => 'w',
        Mouth::Frown => 'n',
    };
    Span::styled(String::from_iter([open, left, mouth, right, close]), look.player(avatar.colour))
}
