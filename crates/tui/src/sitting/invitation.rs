//! What to send a friend: the lobby's panel, the whole command, and the link with its QR code.

use liars_dice_language::t;
use liars_dice_view::Invitation;
use ratatui::{
    layout::Rect,
    style::{Color, Style},
    text::{Line, Span},
};

use crate::{
    Look,
    paint::{Canvas, cell, column_width, head, row, rows, wrap, wrap_all},
};

/// The lines of the lobby's panel, for a width of `width` inside it.
pub(super) fn summary(look: Look, invitation: &Invitation, width: u16) -> Vec<Line<'static>> {
    let (read, send) = (t!("Read out"), t!("or send"));
    let indent = column_width([read, send], 0) + 2;
    let label = |text| Span::styled(cell(text, indent), look.faint());
    let command = match head(&invitation.command, usize::from(width).saturating_sub(indent + 2)) {
        whole if whole == invitation.command => Span::raw(whole.to_owned()),
        start => Span::raw(format!("{start} …")),
    };
    // Each key stands between two marks, wherever the language puts it.
    let keys = t!(
        "{c} copies the command, {i} shows it, {p} shows a QR code for phones",
        c = "\0c\0",
        i = "\0i\0",
        p = "\0p\0"
    );
    let styles = [look.faint(), look.gold()].into_iter().cycle();
    let keys = keys.split('\0').zip(styles).map(|(text, style)| Span::styled(text, style));
    let mut lines: Vec<Line> = vec![
        vec![label(read), Span::styled(invitation.code.clone(), look.gold())].into(),
        vec![label(send), command].into(),
    ];
    for mut row in wrap(&keys.collect(), width.saturating_sub(indent as u16)) {
        row.spans.insert(0, label(""));
        lines.push(row);
    }
    if !invitation.reach.is_empty() {
        let style = look.mood(invitation.reach.mood).not_bold();
        lines.extend(wrap(&Line::styled(invitation.reach.text.clone(), style), width));
    }
    lines
}

pub(super) fn draw_command(canvas: &mut Canvas, screen: Rect, invitation: &Invitation) {
    canvas.header(screen, t!("Select the command below, and send it to a friend"));
    let code = Line::styled(t!("The code is {code}", code = invitation.code), canvas.look.faint());
    canvas.line(row(screen, screen.height - 2), code);
    let link =
        invitation.url.iter().flat_map(|url| [vec![Line::default()], unbroken(url, screen.width)]);
    let lines = unbroken(&invitation.command, screen.width).into_iter().chain(link.flatten());
    canvas.lines(rows(screen, 2, screen.height - 4), lines);
}

/// Draws the QR code, and beside it the link and `news`: who has come, or what went wrong.
pub(super) fn draw_qr_code(
    canvas: &mut Canvas,
    screen: Rect,
    invitation: &Invitation,
    news: Vec<Line>,
) {
    let (look, code) = (canvas.look, invitation.qr_lines().unwrap_or_default());
    let side = code.first().map_or(0, |line| line.chars().count()) as u16;
    let fits = !look.ascii && side + 30 <= screen.width && code.len() < screen.height.into();
    let mut words = vec![Line::styled(t!("Friends with phones"), look.gold()), Line::default()];
    let left = if fits { side + 2 } else { 1 };
    let text = Rect {
        x: screen.x + left,
        width: screen.width - left - 1,
        ..rows(screen, 1, screen.height - 2)
    };
    if let Some(url) = &invitation.url {
        let how = if fits {
            t!("Scan the code with a camera, or open this link:")
        } else {
            t!("Open this link:")
        };
        words.extend([how.into(), Line::default()]);
        words.extend(unbroken(url, text.width));
        words.push(Line::default());
    }
    if fits {
        // Scanners want dark on light, whatever the theme.
        let paper = Style::new().fg(Color::Indexed(231)).bg(Color::Indexed(16));
        let style = if look.solid() { paper } else { Style::new() };
        canvas.lines(screen, code.into_iter().map(|line| Line::styled(line, style)));
    }
    canvas.lines(text, wrap_all(words.into_iter().chain(news), text.width));
}

/// `text` in rows that are full to the edge, so that a selection of it gains no spaces.
fn unbroken(text: &str, width: u16) -> Vec<Line<'static>> {
    let letters: Vec<char> = text.chars().collect();
    letters.chunks(width.into()).map(|piece| String::from_iter(piece).into()).collect()
}
