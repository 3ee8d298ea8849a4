//! Serving with a certificate's files.

use std::{
    fs::{self, File},
    net::SocketAddr,
    path::Path,
    sync::Arc,
    time::{Duration, SystemTime},
};

use liars_dice_site::Certificate;
use tokio::net::TcpStream;
use tokio_rustls::{
    TlsConnector,
    rustls::{ClientConfig, RootCertStore, crypto::aws_lc_rs},
};

use crate::support::{ask_on, status, table};

/// Writes a new certificate and its key, dated `day`, and returns a client that trusts only that.
fn issue(chain: &Path, key: &Path, day: u64) -> TlsConnector {
    let made = rcgen::generate_simple_self_signed(["dice.invalid".to_owned()]).unwrap();
    for (path, pem) in [(chain, made.cert.pem()), (key, made.key_pair.serialize_pem())] {
        fs::write(path, pem).unwrap();
        let date = SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400);
        File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
    }
    let mut roots = RootCertStore::empty();
    roots.add(made.cert.der().clone()).unwrap();
    let config = ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()));
    let config = config.with_safe_default_protocol_versions().unwrap();
    Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into()
}

async fn gets_the_page(client: &TlsConnector, server: SocketAddr) -> bool {
    let socket = TcpStream::connect(server).await.unwrap();
    match client.connect("dice.invalid".try_into().unwrap(), socket).await {
        Ok(socket) => status(&ask_on(socket, "GET /", "").await) == "200",
        Err(_) => false,
    }
}

#[tokio::test]
async fn a_renewed_certificate_is_used_at_once_and_a_half_written_one_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let (chain, key) = (folder.path().join("chain.pem"), folder.path().join("key.pem"));
    let old = issue(&chain, &key, 1);
    let certificate = Certificate::read(&chain, &key).unwrap();
    let (_net, server) = table(|site| site.certificate = Some(certificate)).await;
    assert!(gets_the_page(&old, server).await);
    fs::write(&key, "").unwrap();
    assert!(gets_the_page(&old, server).await);
    let new = issue(&chain, &key, 2);
    assert!(gets_the_page(&new, server).await && !gets_the_page(&old, server).await);
}

#[tokio::test]
async fn a_renewed_certificate_that_could_not_be_read_is_tried_again() {
    let folder = tempfile::tempdir().unwrap();
    let (chain, key) = (folder.path().join("chain.pem"), folder.path().join("key.pem"));
    let old = issue(&chain, &key, 1);
    let certificate = Certificate::read(&chain, &key).unwrap();
    let (_net, server) = table(|site| site.certificate = Some(certificate)).await;
    let new = issue(&chain, &key, 2);
    let (secret, date) = (fs::read(&key).unwrap(), fs::metadata(&key).unwrap().modified().unwrap());
    let put_key = |bytes: &[u8]| {
        fs::write(&key, bytes).unwrap();
        fs::File::options().write(true).open(&key).unwrap().set_modified(date).unwrap();
    };
    put_key(b"");
    assert!(gets_the_page(&old, server).await);
    put_key(&secret);
    assert!(gets_the_page(&new, server).await);
}

#[test]
fn missing_swapped_or_mismatched_files_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let [chain, key, other, other_key, absent] =
        ["chain", "key", "other", "other-key", "absent"].map(|name| folder.path().join(name));
    issue(&chain, &key, 1);
    issue(&other, &other_key, 1);
    for (first, second, blamed) in
        [(&absent, &key, &absent), (&key, &chain, &key), (&chain, &other_key, &other_key)]
    {
        let error = Certificate::read(first, second).err().unwrap().to_string();
        assert!(error.contains(&format!("{}:", blamed.display())), "{error}");
    }
}
