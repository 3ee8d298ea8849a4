//! Bytes on streams.

use std::io;

use bincode::config::{Config, standard};
use futures::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use libp2p::{StreamProtocol, request_response};
use serde::{Serialize, de::DeserializeOwned};

fn bounded() -> impl Config {
    standard().with_limit::<{ 64 * 1024 }>()
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bounded()).expect("plain data always encodes")
}

/// Trailing bytes are left for later versions to use; nothing here is signed or hashed.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let decoded = bincode::serde::decode_from_slice(bytes, bounded());
    decoded.ok().map(|(value, _)| value)
}

/// For a message that may hold a whole answer.
pub(crate) fn decode_long<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let config = standard().with_limit::<{ crate::MAX_ANSWER + 64 }>();
    bincode::serde::decode_from_slice(bytes, config).ok().map(|(value, _)| value)
}

/// Reads a length, then that many bytes, so a stream that is cut short is an error.
pub(crate) async fn read(io: &mut (impl AsyncRead + Unpin), limit: usize) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    io.read_exact(&mut length).await?;
    let length = u32::from_be_bytes(length) as usize;
    if length > limit {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length];
    io.read_exact(&mut bytes).await?;
    Ok(bytes)
}

pub(crate) async fn write(io: &mut (impl AsyncWrite + Unpin), bytes: &[u8]) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    // The length and the bytes are written together, so that they leave in one packet.
    io.write_all(&[&length.to_be_bytes(), bytes].concat()).await?;
    io.flush().await
}

/// Opaque requests and answers of bounded size.
#[derive(Clone)]
pub(crate) struct Opaque {
    pub max_request: usize,
    pub max_answer: usize,
}

impl request_response::Codec for Opaque {
    type Protocol = StreamProtocol;
    type Request = Vec<u8>;
    type Response = Vec<u8>;

    async fn read_request<T>(&mut self, _: &StreamProtocol, io: &mut T) -> io::Result<Vec<u8>>
    where
        T: AsyncRead + Unpin + Send,
    {
        read(io, self.max_request).await
    }

    async fn read_response<T>(&mut self, _: &StreamProtocol, io: &mut T) -> io::Result<Vec<u8>>
    where
        T: AsyncRead + Unpin + Send,
    {
        read(io, self.max_answer).await
    }

    async fn write_request<T>(
        &mut self,
        _: &StreamProtocol,
        io: &mut T,
        bytes: Vec<u8>,
    ) -> io::Result<()>
    where
        T: AsyncWrite + Unpin + Send,
    {
        write(io, &bytes).await
    }

    async fn write_response<T>(
        &mut self,
        _: &StreamProtocol,
        io: &mut T,
        bytes: Vec<u8>,
    ) -> io::Result<()>
    where
        T: AsyncWrite + Unpin + Send,
    {
        write(io, &bytes).await
    }
}
