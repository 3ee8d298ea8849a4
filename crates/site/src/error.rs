//! What can go wrong, each with its cause and the next step.

use std::{io, net::SocketAddr, path::PathBuf};

/// Why the page cannot be served, written or checked.
#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    /// The program was built without the page.
    #[error(
        "this copy of liars-dice was built without the page for browsers. In the source folder, \
         run `crates/web/build --install`, or use the release archive"
    )]
    NoPage,
    /// The port could not be bound.
    #[error("cannot serve the page on {0}: {1}. {step}", step = step_after(.1))]
    Listen(SocketAddr, io::Error),
    /// A certificate or its key could not be used.
    #[error(
        "cannot use {}: {cause}. Give the certificate's full chain and its private key, each as \
         a PEM file that this account can read",
        path.display()
    )]
    Certificate {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The folder to export to holds a page that is not this one.
    #[error("{} holds another page, which would be overwritten. Name a new or empty folder", .0.display())]
    Occupied(PathBuf),
    /// A file of the export could not be written.
    #[error("cannot write {}: {}. Name a folder that this account can write to", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// A copy's folder or file could not be read.
    #[error("cannot read {}: {}. Name the page's folder, or its address with https://", .0.display(), .1)]
    Read(PathBuf, io::Error),
    /// A copy's file could not be fetched from its host.
    #[error("cannot fetch {0}: {1}. Give the address that a browser shows for the page")]
    Fetch(String, String),
}

fn step_after(failure: &io::Error) -> &'static str {
    match failure.kind() {
        io::ErrorKind::AddrInUse => "Stop what holds that port, or choose another",
        io::ErrorKind::PermissionDenied => {
            "Run with the right to bind it, or choose a port over 1023"
        }
        _ => "Choose another address",
    }
}
