//! The answer to one HTTP request.

use std::net::{IpAddr, SocketAddr};

use http_body_util::Full;
use hyper::{
    HeaderMap, Method, Request, Response, StatusCode,
    body::{Bytes, Incoming},
    header::{self, HeaderName, HeaderValue},
};
use hyper_util::rt::TokioIo;
use liars_dice_net::Entrance;
use soketto::handshake::http::{Server, is_upgrade_request};

use crate::{
    Page, PageFile,
    page::{INDEX, POLICY},
};

type HttpAnswer = Response<Full<Bytes>>;

/// What the server needs in order to answer the requests of one connection.
pub(crate) struct Responder {
    pub page: Page,
    pub entrance: Entrance,
    pub from: SocketAddr,
    pub is_behind_proxy: bool,
}

impl Responder {
    pub(crate) fn answer(&self, request: Request<Incoming>) -> HttpAnswer {
        let name = match request.uri().path().strip_prefix('/') {
            Some("") => INDEX,
            name => name.unwrap_or_default(),
        };
        let mut answer = if !matches!(*request.method(), Method::GET | Method::HEAD) {
            let mut refusal =
                text(StatusCode::METHOD_NOT_ALLOWED, "This server only gives out files.\n");
            set(&mut refusal, header::ALLOW, "GET, HEAD");
            refusal
        } else if name == INDEX && is_upgrade_request(&request) {
            return self.open_websocket(request);
        } else if let Some(fragment) = name.strip_prefix("%23") {
            // Some messengers escape the `#` of a link.
            let mut redirect = text(StatusCode::SEE_OTHER, "");
            set(&mut redirect, header::LOCATION, &format!("/#{fragment}"));
            redirect
        } else if name == Entrance::HOST_FILE {
            text(StatusCode::OK, self.entrance.host_file().to_owned())
        } else if let Some(found) = self.page.file(name) {
            file(found, request.headers())
        } else {
            text(StatusCode::NOT_FOUND, "There is no such file. The page is at /.\n")
        };
        set(
            &mut answer,
            header::CONTENT_SECURITY_POLICY,
            &format!("{POLICY}; frame-ancestors 'none'"),
        );
        set(&mut answer, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
        set(&mut answer, header::REFERRER_POLICY, "no-referrer");
        // The browser asks each time whether its copy is current, so an update takes effect at once.
        set(&mut answer, header::CACHE_CONTROL, "no-cache");
        answer
    }

    /// Any origin may connect, since a copy of the page can be hosted anywhere. Nothing is granted
    /// to a connection until it proves an invite.
    fn open_websocket(&self, request: Request<Incoming>) -> HttpAnswer {
        let Ok(answer) = Server::new().receive_request(&request) else {
            return text(StatusCode::BAD_REQUEST, "That is no WebSocket handshake.\n");
        };
        let (entrance, from) = (self.entrance.clone(), self.client(request.headers()));
        tokio::spawn(async move {
            if let Ok(socket) = hyper::upgrade::on(request).await {
                entrance.hand_over(TokioIo::new(socket), from);
            }
        });
        answer.map(|()| Full::default())
    }

    /// Behind a proxy, every tab would count against the limits of one address. A proxy adds the
    /// client that it saw to the end of the header; the rest is the client's own claim.
    fn client(&self, headers: &HeaderMap) -> SocketAddr {
        let is_from_nearby = match self.from.ip().to_canonical() {
            IpAddr::V4(ip) => ip.is_loopback() || ip.is_private(),
            IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local(),
        };
        let forwarded = list(headers, HeaderName::from_static("x-forwarded-for")).last();
        let forwarded = forwarded.filter(|_| self.is_behind_proxy && is_from_nearby);
        SocketAddr::new(
            forwarded.and_then(|ip| ip.parse().ok()).unwrap_or(self.from.ip()),
            self.from.port(),
        )
    }
}

/// The items of a header that is a list.
fn list(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

fn set(answer: &mut HttpAnswer, name: HeaderName, value: &str) {
    answer.headers_mut().extend(HeaderValue::from_str(value).ok().map(|value| (name, value)));
}

fn text(status: StatusCode, words: impl Into<Bytes>) -> HttpAnswer {
    let mut answer = HttpAnswer::new(Full::new(words.into()));
    *answer.status_mut() = status;
    set(&mut answer, header::CONTENT_TYPE, "text/plain; charset=utf-8");
    answer
}

fn file(file: &PageFile, asked: &HeaderMap) -> HttpAnswer {
    let takes_gzip = list(asked, header::ACCEPT_ENCODING).any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, ""));
        name.trim() == "gzip" && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    });
    let gzip = file.gzip.filter(|_| takes_gzip);
    let tag = format!("W/\"{:x}\"", file.version);
    let mut answer = HttpAnswer::default();
    if list(asked, header::IF_NONE_MATCH).any(|kept| kept == tag) {
        *answer.status_mut() = StatusCode::NOT_MODIFIED;
    } else {
        *answer.body_mut() = Full::new(Bytes::from_static(gzip.unwrap_or(file.bytes)));
        set(&mut answer, header::CONTENT_TYPE, file.media_type());
        if gzip.is_some() {
            set(&mut answer, header::CONTENT_ENCODING, "gzip");
        }
    }
    set(&mut answer, header::ETAG, &tag);
    set(&mut answer, header::VARY, "Accept-Encoding");
    answer
}
