//! What an outside bot can do wrong.

use std::{io, time::Duration};

/// Why a bot forfeits.
#[derive(Debug, thiserror::Error)]
pub(super) enum BotFault {
    #[error("it could not be started: {0}")]
    Start(#[from] io::Error),
    #[error("it ended ({0}); a bot must play game after game, until its input ends")]
    Ended(String),
    #[error("it is not reading its input")]
    Deaf,
    #[error("it made no move in {0:?}; flush the output after each move, or raise --turn-time")]
    Silent(Duration),
    #[error("it wrote {0:?}: {1}")]
    Wrote(String, String),
    #[error("its answer was too long: {0}")]
    Rambled(String),
}
