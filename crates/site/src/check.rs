//! Whether a folder or a web host has exactly this page.

use std::{borrow::Cow, fmt, fs, io, path::Path, time::Duration};

use http_body_util::{BodyExt, Empty, LengthLimitError, Limited};
use hyper::{Request, StatusCode, body::Bytes, client::conn::http1, header};
use hyper_util::rt::TokioIo;
use liars_dice_net::{Entrance, HostedPage, Reach};

use crate::{
    Page, SiteError,
    page::{INDEX, with_policy},
};

/// The longest wait for one file.
const PATIENCE: Duration = Duration::from_secs(120);
/// No file of the page is nearly this long.
const MAX_BYTES: usize = 64 << 20;

/// A file in which a copy is not the page.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    /// It has other bytes.
    Changed(String),
    /// The copy lacks it.
    Missing(String),
    /// The page lacks it.
    Extra(String),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed(name) => write!(f, "{name} is different"),
            Self::Missing(name) => write!(f, "{name} is missing"),
            Self::Extra(name) => write!(f, "{} is no part of the page", name.escape_debug()),
        }
    }
}

impl Page {
    /// How a folder differs from an export. Its choice of relays is its own.
    pub async fn check_folder(&self, folder: &Path) -> Result<Vec<Difference>, SiteError> {
        let unreadable = |error| SiteError::Read(folder.to_owned(), error);
        let mut differences = Vec::new();
        for entry in folder.read_dir().map_err(unreadable)? {
            let name = entry.map_err(unreadable)?.file_name().to_string_lossy().into_owned();
            if self.file(&name).is_none() && name != Entrance::HOST_FILE {
                differences.push(Difference::Extra(name));
            }
        }
        let read = async |name| match fs::read(folder.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| SiteError::Read(folder.join(name), error)),
        };
        differences.extend(self.compare(false, read).await?);
        differences.sort();
        Ok(differences)
    }

    /// How the files that a web host gives out now differ from the page's.
    pub async fn check_host(
        &self,
        host: &HostedPage,
        reach: Reach,
    ) -> Result<Vec<Difference>, SiteError> {
        self.compare(true, async |name| {
            // Browsers ask for the folder, which a host may answer with another file.
            let name = if name == INDEX { "" } else { name };
            let fetched = tokio::time::timeout(PATIENCE, fetch(host, name, reach)).await;
            let fetched = fetched.unwrap_or_else(|_| Err("it did not answer in time".into()));
            fetched.map_err(|why| SiteError::Fetch(format!("{host}{name}"), why.to_string()))
        })
        .await
    }

    async fn compare(
        &self,
        may_be_served: bool,
        read: impl AsyncFn(&'static str) -> Result<Option<Vec<u8>>, SiteError>,
    ) -> Result<Vec<Difference>, SiteError> {
        let mut differences = Vec::new();
        let host_file = read(Entrance::HOST_FILE).await?;
        if host_file.is_none() {
            differences.push(Difference::Missing(Entrance::HOST_FILE.to_owned()));
        }
        // This program's own server sends the policy as a header.
        let is_served = may_be_served
            && host_file.is_some_and(|it| it.starts_with(b"player ") || it.starts_with(b"relay "));
        for file in self.files() {
            let expected = match file.name {
                INDEX if !is_served => {
                    with_policy(&String::from_utf8_lossy(file.bytes)).into_bytes().into()
                }
                _ => Cow::Borrowed(file.bytes),
            };
            match read(file.name).await? {
                None => differences.push(Difference::Missing(file.name.to_owned())),
                Some(found) if found == *expected => {}
                Some(_) => differences.push(Difference::Changed(file.name.to_owned())),
            }
        }
        Ok(differences)
    }
}

/// `None` if the host has no such file.
async fn fetch(
    host: &HostedPage,
    name: &str,
    reach: Reach,
) -> Result<Option<Vec<u8>>, Box<dyn std::error::Error + Send + Sync>> {
    let (mut sender, connection) =
        http1::handshake(TokioIo::new(host.connect(reach).await?)).await?;
    tokio::spawn(connection);
    let request = Request::get(format!("{}{name}", host.path()))
        .header(header::HOST, host.host())
        .header(header::USER_AGENT, "liars-dice")
        .header(header::ACCEPT_ENCODING, "identity");
    let answer = sender.send_request(request.body(Empty::<Bytes>::new())?).await?;
    match (answer.status(), answer.headers().get(header::LOCATION)) {
        (StatusCode::OK, _) => {}
        (StatusCode::NOT_FOUND, _) => return Ok(None),
        (_, Some(elsewhere)) => return Err(format!("it leads on to {elsewhere:?}").into()),
        (status, None) => return Err(format!("the host answers {status}").into()),
    }
    match Limited::new(answer.into_body(), MAX_BYTES).collect().await {
        Err(error) if error.is::<LengthLimitError>() => Err("it is far too long".into()),
        body => Ok(Some(body?.to_bytes().into())),
    }
}
