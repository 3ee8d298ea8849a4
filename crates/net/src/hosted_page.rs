//! The address of a copy of the page, which may lie under a path.

use std::{fmt, str::FromStr};

use crate::WebAddress;

/// Where a web host has the page. It is read from, and displayed as, a URL such as
/// `https://example.org/dice/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostedPage {
    pub(crate) server: WebAddress,
    /// It starts and ends with a slash.
    path: String,
}

impl HostedPage {
    /// The server's name, as a request's `Host` header has it.
    pub fn host(&self) -> String {
        self.server.authority()
    }

    /// The page's folder on that server, between slashes.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl fmt::Display for HostedPage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.server, &self.path[1..])
    }
}

impl FromStr for HostedPage {
    type Err = String;

    /// A table's link stands for the page that it leads to.
    fn from_str(text: &str) -> Result<Self, String> {
        let url = text.trim().split('#').next().unwrap_or_default();
        let end = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
        let (server, path) = url.split_at(end);
        let server = server.parse()?;
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~%+@".contains(&byte);
        if !path.bytes().all(is_allowed) {
            return Err("it has a query or an odd path; write it as https://HOST/FOLDER/".into());
        }
        let folder = path.strip_suffix("/index.html").unwrap_or(path).trim_end_matches('/');
        Ok(Self { server, path: format!("{folder}/") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_as_people_copy_them_name_the_folder_of_the_page() {
        for (typed, shown) in [
            ("https://a.invalid", "https://a.invalid/"),
            (" HTTPS://A.invalid/Dice ", "https://a.invalid/Dice/"),
            ("http://a.invalid:81/b/c/index.html#some/table", "http://a.invalid:81/b/c/"),
        ] {
            assert_eq!(typed.parse::<HostedPage>().unwrap().to_string(), shown);
        }
        for wrong in ["a.invalid/b", "ftp://a.invalid", "https://a.invalid/?b", "https://a/b c"] {
            assert!(wrong.parse::<HostedPage>().is_err(), "{wrong}");
        }
    }
}
