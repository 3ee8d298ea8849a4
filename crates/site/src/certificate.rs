//! A TLS certificate that follows its files.

use std::{
    fmt::Display,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::aws_lc_rs,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

use crate::SiteError;

/// A certificate chain and its private key. When the files are renewed, they are read again.
pub struct Certificate {
    files: [PathBuf; 2],
    modified: [Option<SystemTime>; 2],
    acceptor: TlsAcceptor,
}

fn modified(files: &[PathBuf; 2]) -> [Option<SystemTime>; 2] {
    files.each_ref().map(|path| fs::metadata(path).and_then(|file| file.modified()).ok())
}

fn unusable(path: &Path, cause: impl Display) -> SiteError {
    SiteError::Certificate { path: path.to_owned(), cause: cause.to_string() }
}

impl Certificate {
    /// Reads two PEM files.
    pub fn read(chain: &Path, key: &Path) -> Result<Self, SiteError> {
        let files = [chain.to_owned(), key.to_owned()];
        let modified = modified(&files);
        let certificates: Vec<_> = CertificateDer::pem_file_iter(chain)
            .and_then(Iterator::collect)
            .map_err(|error| unusable(chain, error))?;
        if certificates.is_empty() {
            return Err(unusable(chain, "it holds no certificate"));
        }
        let secret = PrivateKeyDer::from_pem_file(key).map_err(|error| unusable(key, error))?;
        let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .and_then(|builder| {
                builder.with_no_client_auth().with_single_cert(certificates, secret)
            })
            .map_err(|error| {
                unusable(key, format!("it is not this certificate's key ({error})"))
            })?;
        Ok(Self { files, modified, acceptor: Arc::new(config).into() })
    }

    pub(crate) fn acceptor(&mut self) -> TlsAcceptor {
        // In the middle of a renewal the two files may not match. The old pair serves until they do.
        // Their dates say nothing of a mended permission, so each connection tries them again.
        if self.modified != modified(&self.files) {
            match Self::read(&self.files[0], &self.files[1]) {
                Ok(renewed) => *self = renewed,
                Err(error) => tracing::warn!(%error, "keeping the old certificate"),
            }
        }
        self.acceptor.clone()
    }
}
