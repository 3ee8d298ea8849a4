//! What the start screen's choices do.

use std::{future, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use liars_dice_client::{
    clubs, history,
    seats::{self, SavedSeat},
    tables::{self, SavedTable},
};
use liars_dice_language::t;
use liars_dice_net::{Listing, NetError, WebAddress};
use liars_dice_rules::{Rules, words::sentence};
use liars_dice_site::Page;
use liars_dice_tui::{Choice, Menu};
use liars_dice_verify::history::Past;
use liars_dice_view::Setup;

use super::{browser, screen::Screen, sitting::sit};
use crate::{
    Invite, Options, Reach, Role, Terms, Text, exit::Exit, flags::Common, history_text, listing,
    reviews::PendingReview,
};

/// How long each look for open tables listens, and the rest between looks.
const SEARCH: Duration = Duration::from_secs(1);

type Tables = Vec<(Listing, Invite)>;

pub(super) struct StartScreen<'a> {
    common: &'a Common,
    options: Options,
    menu: Menu,
    saved: Vec<SavedSeat>,
    tables: Vec<SavedTable>,
    nearby: Tables,
    search: Option<BoxFuture<'static, Result<Tables, NetError>>>,
    /// The games in the history that can be reviewed.
    past: Vec<Past>,
    review: PendingReview<()>,
    /// Where the page is served, once the player has asked for it.
    page: Option<WebAddress>,
    /// What the last visit to a table left to say.
    pub parting: Vec<String>,
    /// How a visit ended that took the program with it.
    pub exit: Exit,
}

impl<'a> StartScreen<'a> {
    pub async fn new(common: &'a Common, screen: &Screen) -> anyhow::Result<Self> {
        let options = common.options()?;
        let terms = Terms::new(Rules::new(common.usual_rules()?));
        let mut setup = Setup::new(name(&options)?, terms);
        setup.clubs = clubs::terms(&options.home).await;
        setup.internet = options.reach == Some(Reach::Internet);
        let (mut menu, (saved, nearby, search, parting)) =
            (Menu::new(screen.look, setup), Default::default());
        if Page::built_in().is_ok() {
            menu.offer_browser();
        }
        Ok(Self {
            common,
            options,
            menu,
            saved,
            tables: Vec::new(),
            nearby,
            search,
            past: Vec::new(),
            review: PendingReview::none(),
            page: None,
            parting,
            exit: Exit::Done,
        })
    }

    /// Runs the start screen, and the games that it starts, until the player quits.
    pub async fn run(&mut self, screen: &mut Screen) -> anyhow::Result<()> {
        self.list_saved().await;
        loop {
            screen.touch();
            screen.takes_pastes = self.menu.is_joining();
            // A search that was only set aside would keep its sockets open.
            self.search.take_if(|_| !self.menu.is_joining());
            let found = async {
                match &mut self.search {
                    Some(search) => search.await,
                    None => future::pending().await,
                }
            };
            let choice = tokio::select! {
                choice = screen.next(&mut self.menu) => choice?.unwrap_or(Choice::Quit),
                (review, ()) = self.review.next() => {
                    self.menu.review(review);
                    continue;
                }
                found = found => {
                    self.on_found(found);
                    continue;
                }
            };
            match self.follow(choice, screen).await {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(error) => self.menu.tell(&[sentence(format!("{error:#}"))]),
            }
        }
    }

    /// Does what was chosen, and says whether to go on.
    async fn follow(&mut self, choice: Choice, screen: &mut Screen) -> anyhow::Result<bool> {
        let mut options = self.common.options()?;
        let ask_first = options.bot.is_none();
        let role = match choice {
            Choice::Play(setup) => {
                options = self.common.local_options()?;
                rename(&mut options, setup.name)?;
                Role::against_bots(setup.terms, vec![setup.level; setup.bots])
            }
            Choice::Open(setup) => {
                rename(&mut options, setup.name)?;
                reach_out(&mut options, setup.internet);
                Role::Open { terms: setup.terms, seats: None, bots: vec![], listed: setup.listed }
            }
            Choice::OpenSaved(place, new_invite) => {
                let table = &mut self.tables[place];
                if new_invite {
                    tables::renew_invite(&options.home, table).await?;
                }
                options.standing_invite = table.standing_invite()?;
                Role::Open { terms: table.terms.clone(), seats: None, bots: vec![], listed: false }
            }
            Choice::Join(setup, invite) => {
                rename(&mut options, setup.name)?;
                reach_out(&mut options, setup.internet);
                Role::Join { invite: invite.parse()?, ask_first }
            }
            Choice::Watch(setup, invite) => {
                rename(&mut options, setup.name)?;
                reach_out(&mut options, setup.internet);
                Role::Watch { invite: invite.parse()? }
            }
            Choice::JoinNearby(setup, place) => {
                rename(&mut options, setup.name)?;
                Role::Join { invite: self.nearby[place].1.clone(), ask_first }
            }
            Choice::Resume(place) => {
                options = self.common.flag_options()?;
                options.name = self.saved[place].player().map(|player| player.name.clone());
                Role::Resume { game: Some(self.saved[place].game().to_string()), invite: None }
            }
            Choice::Browse => {
                self.look_round(Duration::ZERO);
                return Ok(true);
            }
            Choice::OpenPage => {
                let url = match self.page.take() {
                    Some(url) => url,
                    None => browser::serve(options.reach).await?,
                };
                self.menu.tell(&browser::open(self.page.insert(url)));
                return Ok(true);
            }
            Choice::History => {
                let found = history::read(&options.home, &Default::default(), &|_, _| ()).await?;
                let lines = history_text::lines(&found, &options.home, &[], usize::MAX);
                let mut past = found.history.games;
                past.retain(|past| past.log.is_some());
                let ids = past.iter().map(|past| format!("{:.8}", past.digest.game));
                self.menu.history(&lines);
                self.menu.reviewable(&ids.collect::<Vec<_>>());
                self.past = past;
                return Ok(true);
            }
            Choice::Review(place) => {
                let Past { log, seat, .. } = &self.past[place];
                self.review = PendingReview::start(log.as_ref().map(Into::into), *seat, ());
                return Ok(true);
            }
            Choice::Quit => return Ok(false),
        };
        // A failed visit comes back to the same screen, which then looks afresh.
        self.look_round(Duration::ZERO);
        let parting = sit(screen, options, role).await?;
        self.parting = parting.lines;
        if parting.interrupted {
            self.exit = parting.exit.unwrap_or(Exit::Failed);
            return Ok(false);
        }
        self.menu.rename(name(&self.common.options()?)?);
        self.list_saved().await;
        parting.exit?;
        self.menu.home();
        self.menu.tell(&self.parting);
        Ok(true)
    }

    async fn list_saved(&mut self) {
        let home = &self.options.home;
        let (tables, damage) =
            tables::all(home).await.unwrap_or_else(|why| (Vec::new(), vec![why]));
        damage.first().into_iter().for_each(|why| self.menu.tell(&[sentence(why)]));
        self.tables = tables;
        self.menu.tables(&self.tables.iter().map(SavedTable::describe).collect::<Vec<_>>());
        self.saved = seats::resumable(home).await;
        let line = |seat: &SavedSeat| {
            let (rules, mut names) = (seat.genesis.terms.rules.set, seat.genesis.names());
            let own = seat.genesis.seat_of(seat.key()).map(|own| names.remove(own.index()));
            t!(
                "{game}  {rules}, as {name}, with {names}",
                game = format_args!("{:.8}", seat.game()),
                rules,
                name = own.unwrap_or_default(),
                names = names.join(", ")
            )
        };
        self.menu.saved(&self.saved.iter().map(line).collect::<Vec<_>>());
    }

    fn look_round(&mut self, after: Duration) {
        let reach = self.options.reach.unwrap_or_default();
        let search =
            tokio::time::sleep(after).then(move |()| liars_dice_net::nearby(reach, SEARCH));
        self.search = Some(search.boxed());
    }

    fn on_found(&mut self, found: Result<Tables, NetError>) {
        self.search = None;
        match found {
            Ok(tables) => {
                self.nearby = tables;
                // So that the list holds still under the cursor.
                self.nearby
                    .sort_by_key(|(listing, invite)| (listing.organiser.clone(), invite.code()));
                let lines = self.nearby.iter().map(|(listing, _)| listing::describe(listing));
                self.menu.nearby(&lines.collect::<Vec<_>>());
                self.look_round(SEARCH);
            }
            Err(error) => self.menu.tell(&[sentence(error)]),
        }
    }
}

fn name(options: &Options) -> anyhow::Result<Text> {
    Ok(options
        .name
        .clone()
        .or(options.usual_name.clone())
        .map_or_else(|| Text::name("Player"), Ok)?)
}

/// A name left as it was stays a default, which a guest does not take. Another is remembered.
fn rename(options: &mut Options, typed: Text) -> anyhow::Result<()> {
    if typed != name(options)? {
        options.home.remember_name(&typed)?;
        options.name = Some(typed);
    }
    Ok(())
}

/// No form overrules `--network loopback`. One left at this network sets no limit of its own, so that
/// a full invite can still bring its reach.
fn reach_out(options: &mut Options, internet: bool) {
    options.reach = match options.reach {
        Some(Reach::Loopback) => Some(Reach::Loopback),
        _ if internet => Some(Reach::Internet),
        limit => limit.map(|_| Reach::Lan),
    };
}
