//! Where everything goes. Opponents sit clockwise round the felt, with one's own place below it.

use liars_dice_rules::USUAL_DICE;
use ratatui::layout::{Constraint::*, Flex, Layout, Rect};

use crate::paint::middle;

/// The largest table worth drawing; a bigger terminal gets margins.
const LARGEST: (u16, u16) = (156, 40);
/// From this width on, the bids and the talk have a column of their own.
const WIDE: u16 = 112;
const OWN_HEIGHT: u16 = 7;
/// Five large dice, or six slim ones, and a frame.
const CUP_WIDTH: u16 = 47;

pub(crate) struct TableLayout {
    pub header: Rect,
    /// The other seats, clockwise.
    pub cards: Vec<Rect>,
    pub felt: Rect,
    /// Room left of the felt, if nobody sits there.
    pub margin: Option<Rect>,
    pub cup: Rect,
    pub turn: Rect,
    /// The status line, and whatever rows are free below it.
    pub below: Rect,
    /// The column for the bids and the talk.
    pub side: Option<(Rect, Rect)>,
    pub keys: Rect,
}

impl TableLayout {
    pub fn new(screen: Rect, others: usize, cup_size: u8) -> Self {
        let area = middle(screen, LARGEST.0, LARGEST.1);
        let [header, body, keys] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(area);
        let aside = if area.width >= WIDE { (area.width - 80).min(area.width / 4) } else { 0 };
        let [main, side] = Layout::horizontal([Fill(1), Length(aside)]).areas(body);
        let side = (aside > 0).then(|| Layout::vertical([Fill(2), Fill(3)]).areas(side).into());

        let (flank, top) = match others {
            0 | 1 => (0, others as u16),
            2..=5 => (1, others as u16 - 2),
            _ => (2, others as u16 - 4),
        };
        let roomy_width = if cup_size > USUAL_DICE { 33 } else { 29 };
        let roomy = main.width >= 38 + 2 * roomy_width && main.height >= 30;
        let (width, height) = if roomy { (roomy_width, 6) } else { (21, 4) };
        let top_height = if top > 0 { height } else { 0 };
        // Spare rows go first to the felt, then to the talk.
        let spare = main.height.saturating_sub(top_height + OWN_HEIGHT + 3);
        let most = if roomy { 20 } else { 12 };
        let centre = (8 + spare.saturating_sub(8) / if aside > 0 { 1 } else { 2 }).min(most);
        let centre = centre.max(flank * height);
        let above = if aside > 0 { spare.saturating_sub(centre) / 2 } else { 0 };
        let heights = [above, top_height, centre, OWN_HEIGHT].map(Length);
        let [_, first, second, own, below] =
            Layout::vertical(heights.into_iter().chain([Fill(1)])).areas(main);
        let [left, felt, right] =
            Layout::horizontal([Length(width), Fill(1), Length(width)]).areas(second);

        let down = |column| {
            Layout::vertical(vec![Length(height); flank.into()])
                .flex(Flex::SpaceAround)
                .split(column)
        };
        let top_width = if top == 1 { felt.width } else { (main.width / 3).min(width + 5) };
        let across = Layout::horizontal(vec![Length(top_width); top.into()]).flex(Flex::Center);
        let (lefts, tops, rights) = (down(left), across.split(first), down(right));
        let cards = lefts.iter().rev().chain(tops.iter()).chain(rights.iter()).copied().collect();

        let cup_width = CUP_WIDTH + (own.width - 80) / 2;
        let [cup, turn] = Layout::horizontal([Length(cup_width), Fill(1)]).areas(own);
        let felt = middle(felt, felt.width, 14);
        let margin = (flank == 0).then_some(left);
        Self { header, cards, felt, margin, cup, turn, below, side, keys }
    }
}
