//! WebRTC data channels to other tabs. The node carries each offer and its answer.

use std::{
    collections::VecDeque,
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll},
};

use futures::{channel::oneshot, future::poll_fn, task::AtomicWaker};
use libp2p::{Multiaddr, multiaddr::Protocol};
use wasm_bindgen::prelude::*;
use web_sys::WebSocket;

use super::{
    pipe::{OpeningPipe, Pipe, boxed},
    spawn,
};
use crate::{
    PeerKey, StunServer,
    address::Address,
    identity,
    platform::{ChannelNews, Signal},
    stun,
};

// The page's script describes each call. Lists are words with a space between them.
#[wasm_bindgen(raw_module = "./channels.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = createChannel)]
    fn create_channel(stun: &str) -> Result<WebSocket, JsValue>;

    #[wasm_bindgen(catch)]
    async fn describe(channel: &WebSocket, offer: Option<&str>) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch)]
    async fn accept(channel: &WebSocket, answer: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = addressesSeen)]
    async fn addresses_seen(stun: &str) -> Result<JsValue, JsValue>;
}

fn failed<T>(_: T) -> io::Error {
    io::ErrorKind::ConnectionRefused.into()
}

/// The data channels of one swarm. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct TabSockets(Arc<Mutex<ChannelsState>>);

#[derive(Default)]
struct ChannelsState {
    stun: String,
    /// Our offers that await their answers.
    offered: Vec<(PeerKey, u32, oneshot::Sender<String>)>,
    /// The others' offers, for the swarm.
    offers: VecDeque<(Multiaddr, OpeningPipe)>,
    swarm: AtomicWaker,
    news: VecDeque<ChannelNews>,
    node: AtomicWaker,
}

impl TabSockets {
    fn state(&self) -> MutexGuard<'_, ChannelsState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn use_stun_servers(&self, servers: &[StunServer]) {
        self.state().stun = servers.iter().map(|server| format!("{server} ")).collect();
    }

    /// Whether the connection with this address is a data channel.
    pub(crate) fn contains(&self, address: &Multiaddr) -> bool {
        address.is_data_channel()
    }

    fn tell_node(&self, news: ChannelNews) {
        let mut state = self.state();
        state.news.push_back(news);
        state.node.wake();
    }

    /// Safe to cancel.
    pub(crate) async fn next(&self) -> ChannelNews {
        poll_fn(|cx| {
            let mut state = self.state();
            state.node.register(cx.waker());
            state.news.pop_front().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    /// Finds out whether a direct path is likely, unless there is no server to ask or no WebRTC.
    pub(crate) fn ask_stun_servers(&self) {
        let (this, servers) = (self.clone(), self.state().stun.clone());
        if !servers.is_empty() {
            spawn(async move {
                if let Some(seen) =
                    addresses_seen(&servers).await.ok().and_then(|it| it.as_string())
                {
                    let seen: Vec<_> = seen.split(' ').flat_map(str::parse).collect();
                    this.tell_node(ChannelNews::Judged(stun::judge(&seen)));
                }
            });
        }
    }

    pub(super) fn dial(&self, address: &Multiaddr) -> Option<OpeningPipe> {
        let (peer, _) = address.split_peer().filter(|_| address.is_data_channel())?;
        Some(boxed(self.clone().open(identity::peer_key(&peer)?, rand::random(), None)))
    }

    pub(super) fn poll_offer(&self, cx: &mut Context<'_>) -> Poll<(Multiaddr, OpeningPipe)> {
        let mut state = self.state();
        state.swarm.register(cx.waker());
        state.offers.pop_front().map_or(Poll::Pending, Poll::Ready)
    }

    pub(crate) fn on_signal(&self, key: PeerKey, signal: Signal) {
        let (mut state, Signal { attempt, is_offer, description }) = (self.state(), signal);
        if let Some(peer) = identity::peer_id(&key).filter(|_| is_offer) {
            let from = Multiaddr::from(Protocol::WebRTC).with(Protocol::P2p(peer));
            state
                .offers
                .push_back((from, boxed(self.clone().open(key, attempt, Some(description)))));
            state.swarm.wake();
        } else if let Some(at) = state.offered.iter().position(|it| (it.0, it.1) == (key, attempt))
        {
            let _ = state.offered.swap_remove(at).2.send(description);
        }
    }

    /// Answers the `offer`, or makes one. The transport's timeout drops this, which closes the channel.
    async fn open(self, key: PeerKey, attempt: u32, offer: Option<String>) -> io::Result<Pipe> {
        let channel = create_channel(&self.state().stun).map_err(failed)?;
        let (pipe, is_offer) = (Pipe::new(channel.clone()), offer.is_none());
        let description = describe(&channel, offer.as_deref()).await.map_err(failed)?;
        let description = description.as_string().unwrap_or_default();
        self.tell_node(ChannelNews::Send(key, Signal { attempt, is_offer, description }));
        if is_offer {
            let (answered, answer) = oneshot::channel();
            self.state().offered.retain(|(_, _, earlier)| !earlier.is_canceled());
            self.state().offered.push((key, attempt, answered));
            accept(&channel, &answer.await.map_err(failed)?).await.map_err(failed)?;
        }
        pipe.opened().await
    }
}
