//! The owner's end of the network.

use std::sync::Arc;

use tokio::sync::{mpsc, watch};

use crate::{
    Config, Event, Invite, Listing, NetError, PeerKey, Reply, Ticket, WebAddress,
    inbox::Inbox,
    node::{Node, Order, Traffic},
    platform::{self, PageOrigin, TabSockets},
};

/// Traffic that may wait for the network's task. More is lost, as it could be on the wire.
const TRAFFIC_QUEUE: usize = 4096;
/// Orders are rare, and have a queue of their own so that traffic cannot displace one.
const ORDER_QUEUE: usize = 1024;

/// One peer at one table. A task does the work, on the current tokio runtime or in the browser's
/// event loop, and hangs up when this is dropped.
pub struct Net {
    traffic: mpsc::Sender<Traffic>,
    orders: mpsc::Sender<Order>,
    inbox: Arc<Inbox>,
    invite: watch::Receiver<Invite>,
    page: PageOrigin,
    relay_page: watch::Receiver<Option<WebAddress>>,
    tabs: TabSockets,
}

impl Net {
    /// Returns as soon as it listens; dialling and discovery go on in the background.
    pub async fn start(mut config: Config) -> Result<Self, NetError> {
        let tabs = TabSockets::default();
        let page = PageOrigin::find(&mut config, &tabs).await;
        let inbox = Arc::new(Inbox::default());
        let (node, invite) = Box::pin(Node::start(config, inbox.clone(), tabs.clone())).await?;
        let relay_page = node.relay_page();
        let (traffic, mut traffic_queue) = mpsc::channel(TRAFFIC_QUEUE);
        let (orders, order_queue) = mpsc::channel(ORDER_QUEUE);
        platform::spawn(async move { node.run(&mut traffic_queue, order_queue).await });
        Ok(Self { traffic, orders, inbox, invite, page, relay_page, tabs })
    }

    /// The table's invite, with the best addresses known now.
    pub fn invite(&self) -> Invite {
        self.invite.borrow().clone()
    }

    /// The URL that brings a browser to this table, if this peer or its relay serves the page, or
    /// this peer is a tab. It holds the table's secret, and can change with the invite.
    pub fn url(&self) -> Option<String> {
        let invite = self.invite();
        let at_relay = || Some(format!("{}#{}", self.relay_page.borrow().as_ref()?, invite.code()));
        self.page.url(&invite).or_else(at_relay)
    }

    /// The next event, or `None` if the network's task has ended. Safe to cancel.
    pub async fn next(&mut self) -> Option<Event> {
        self.inbox.next().await
    }

    /// Sends to every connected peer. It may be lost, and is if it is over
    /// [`MAX_GOSSIP`](crate::MAX_GOSSIP) or repeats the bytes of the last two seconds.
    pub fn publish(&self, bytes: Vec<u8>) {
        let _ = self.traffic.try_send(Traffic::Publish(bytes));
    }

    /// Declares gossip valid and new. It goes on to peers that its deliverer cannot reach.
    pub fn pass_on(&self, ticket: Ticket) {
        let _ = self.traffic.try_send(Traffic::PassOn(ticket));
    }

    /// Asks one peer. Ends in one [`Event::Answered`] or [`Event::Unanswered`].
    pub fn ask(&self, peer: PeerKey, bytes: Vec<u8>) {
        if self.traffic.try_send(Traffic::Ask(peer, bytes)).is_err() {
            self.inbox.push(Event::Unanswered(peer));
        }
    }

    /// Answers an [`Event::Asked`].
    pub fn answer(&self, reply: Reply, bytes: Vec<u8>) {
        let _ = self.traffic.try_send(Traffic::Answer(reply, bytes));
    }

    /// Names the players. They are always redialled and always let in, and everyone else becomes
    /// a spectator with a smaller allowance. An empty list goes back to a lobby.
    pub fn seat(&self, players: Vec<PeerKey>) {
        let _ = self.orders.try_send(Order::Seat(players));
    }

    /// Says whether the table wants a witness. If so, each relay of [`Config::relays`] is asked for
    /// one in turn, and one that offers witnesses is given the table's code. No relay is asked again
    /// until this has been called with `false`.
    pub fn seek_witness(&self, is_wanted: bool) {
        let _ = self.orders.try_send(Order::SeekWitness(is_wanted));
    }

    /// Also reaches the peers at this invite's addresses.
    pub fn dial(&self, invite: &Invite) {
        let _ = self.orders.try_send(Order::Dial(invite.addresses().to_vec()));
    }

    /// Offers this listing, and with it the invite, to anyone on the LAN. `None` withdraws it.
    pub fn advertise(&self, listing: Option<Listing>) {
        let _ = self.orders.try_send(Order::Advertise(listing));
    }

    /// Sends what is queued, then hangs up. Takes two seconds at most.
    pub async fn close(self) {
        drop(self.orders);
        // The task holds the other end for as long as it runs.
        self.traffic.closed().await;
    }
}

/// For a peer that serves the page itself.
#[cfg(not(target_family = "wasm"))]
impl Net {
    /// Where the page's server hands over its WebSockets.
    pub fn entrance(&self) -> crate::Entrance {
        crate::Entrance::new(self.tabs.clone(), "player", self.page.me)
    }

    /// The address that the page's server should bind, given the reach and where this peer listens.
    pub fn page_interface(&self) -> std::net::IpAddr {
        self.page.interface(&self.invite())
    }

    /// The port on which an earlier run at this table served the page.
    pub fn earlier_page_port(&self) -> Option<u16> {
        self.page.earlier_port
    }

    /// Has [`url`](Self::url) lead to this copy of the page, if a tab there can reach the table.
    pub fn set_hosted_page(&mut self, page: Option<crate::HostedPage>) {
        self.page.hosted = page;
    }

    /// Says that the page is now served on this port, for [`url`](Self::url) and [`Event::Save`].
    pub fn set_page_port(&mut self, port: u16) {
        self.page.port = Some(port);
        let _ = self.orders.try_send(Order::PageServedOn(port));
    }
}
