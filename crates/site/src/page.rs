//! The page's files, which are part of the program.

use std::{
    env, fs,
    hash::{BuildHasher, RandomState},
    io,
    path::Path,
};

use liars_dice_net::{Entrance, NostrRelay, StunServer};

use crate::SiteError;

const BUILT_IN: &[PageFile] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
pub(crate) const INDEX: &str = "index.html";

/// The page may load its own files and open WebSockets, and nothing else. A `<meta>` element can say
/// this much too.
pub(crate) const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self' blob:; font-src 'self'; manifest-src 'self'; img-src 'self' data: blob:; \
    media-src 'self' data: blob:; connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'";

/// One file of the page.
#[derive(Clone, Copy, Debug)]
pub struct PageFile {
    pub(crate) name: &'static str,
    pub(crate) bytes: &'static [u8],
    pub(crate) gzip: Option<&'static [u8]>,
    pub(crate) version: u64,
}

impl PageFile {
    /// `version` must change whenever the bytes do, since browsers keep their copy until then.
    pub const fn new(
        name: &'static str,
        bytes: &'static [u8],
        gzip: Option<&'static [u8]>,
        version: u64,
    ) -> Self {
        Self { name, bytes, gzip, version }
    }

    pub(crate) fn media_type(&self) -> &'static str {
        match self.name.rsplit('.').next().unwrap_or_default() {
            "html" => "text/html; charset=utf-8",
            "css" => "text/css; charset=utf-8",
            "js" | "mjs" => "text/javascript; charset=utf-8",
            "txt" => "text/plain; charset=utf-8",
            "wasm" => "application/wasm",
            "json" => "application/json",
            "webmanifest" => "application/manifest+json",
            "svg" => "image/svg+xml",
            "png" => "image/png",
            "ico" => "image/x-icon",
            "woff2" => "font/woff2",
            "mp4" => "video/mp4",
            "webm" => "video/webm",
            _ => "application/octet-stream",
        }
    }
}

/// `index.html` and the files beside it.
#[derive(Clone, Copy, Debug)]
pub struct Page(&'static [PageFile]);

impl Page {
    /// The page that `crates/web/build` put into this program. A debug build that is started with
    /// `LIARS_DICE_PAGE` reads that folder instead, so a changed page needs no new program.
    pub fn built_in() -> Result<Self, SiteError> {
        match env::var_os("LIARS_DICE_PAGE").filter(|_| cfg!(debug_assertions)) {
            Some(folder) => Self::of(read_files(folder.as_ref()).map_err(|_| SiteError::NoPage)?),
            None => Self::of(BUILT_IN),
        }
    }

    /// A page of the caller's own.
    pub fn of(files: &'static [PageFile]) -> Result<Self, SiteError> {
        Self(files).file(INDEX).map(|_| Self(files)).ok_or(SiteError::NoPage)
    }

    pub(crate) fn files(&self) -> &'static [PageFile] {
        self.0
    }

    pub(crate) fn file(&self, name: &str) -> Option<&'static PageFile> {
        self.0.iter().find(|file| file.name == name)
    }

    /// Writes the page into a folder, for any web host to serve. An earlier export is replaced.
    /// Its tables use these Nostr relays and STUN servers. An empty list means the built-in ones.
    pub fn export(
        &self,
        folder: &Path,
        nostr: &[NostrRelay],
        stun: &[StunServer],
    ) -> Result<(), SiteError> {
        let is_earlier_export = fs::read(folder.join(Entrance::HOST_FILE))
            .is_ok_and(|text| text.starts_with(Entrance::STATIC_HOST.as_bytes()));
        if !is_earlier_export && self.0.iter().any(|file| folder.join(file.name).exists()) {
            return Err(SiteError::Occupied(folder.to_owned()));
        }
        fs::create_dir_all(folder).map_err(|error| SiteError::Write(folder.to_owned(), error))?;
        let write = |name: &str, bytes: &[u8]| {
            let path = folder.join(name);
            fs::write(&path, bytes).map_err(|error| SiteError::Write(path, error))
        };
        let relays = nostr.iter().map(|relay| format!("{relay}\n"));
        let servers: String = relays.chain(stun.iter().map(|it| format!("{it}\n"))).collect();
        write(Entrance::HOST_FILE, format!("{}{servers}", Entrance::STATIC_HOST).as_bytes())?;
        for file in self.0 {
            match file.name {
                INDEX => {
                    write(INDEX, with_policy(&String::from_utf8_lossy(file.bytes)).as_bytes())?
                }
                name => write(name, file.bytes)?,
            }
        }
        Ok(())
    }
}

/// They stay in memory until the program ends, as built-in files do.
fn read_files(folder: &Path) -> io::Result<&'static [PageFile]> {
    let mut files = Vec::new();
    for file in folder.read_dir()? {
        let file = file?;
        let name = file.file_name().to_string_lossy().into_owned();
        if !name.ends_with(".gz") {
            let bytes = fs::read(file.path())?.leak();
            let version = RandomState::new().hash_one(&name);
            files.push(PageFile::new(name.leak(), bytes, None, version));
        }
    }
    Ok(files.leak())
}

/// Another host will not send our headers, so the page carries its policy itself. That must come
/// before any script, and after the character set, which has to be within the first kilobyte.
pub(crate) fn with_policy(html: &str) -> String {
    let start =
        ["<meta charset", "<head", "<!doctype", "<!DOCTYPE"].iter().find_map(|tag| html.find(tag));
    let end = start.and_then(|start| Some(start + html[start..].find('>')? + 1));
    let (before, after) = html.split_at(end.unwrap_or(0));
    format!("{before}\n<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">{after}")
}
