//! Addresses, ranges, names and URLs.

use std::fmt;
use std::net::IpAddr;

/// Kubernetes' own IP parser, which still accepts leading zeros in IPv4.
pub fn sloppy_ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| {
        let octets: Option<Vec<u8>> = text.split('.').map(|octet| digits(octet)?.try_into().ok()).collect();
        Some(IpAddr::from(<[u8; 4]>::try_from(octets?).ok()?))
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Cidr {
    pub is_ipv6: bool,
    pub prefix: u32,
}

impl Cidr {
    pub fn parse(text: &str) -> Option<Self> {
        let (address, prefix) = text.split_once('/')?;
        let cidr = Self { is_ipv6: sloppy_ip(address)?.is_ipv6(), prefix: digits(prefix)? };
        (cidr.prefix <= cidr.width()).then_some(cidr)
    }

    /// Parses one range, or one range of each IP family.
    pub fn parse_dual_stack(text: &str) -> Result<Vec<Self>, CidrError> {
        match text.split(',').map(Self::parse).collect::<Option<Vec<_>>>() {
            None if text.contains(' ') => Err(CidrError::Space),
            None => Err(CidrError::Malformed),
            Some(ranges)
                if ranges.len() > 2 || ranges.len() == 2 && ranges[0].is_ipv6 == ranges[1].is_ipv6 =>
            {
                Err(CidrError::SameFamily)
            }
            Some(ranges) => Ok(ranges),
        }
    }

    pub fn width(self) -> u32 {
        if self.is_ipv6 { 128 } else { 32 }
    }

    pub fn host_bits(self) -> u32 {
        self.width() - self.prefix
    }
}

/// The first and the last address of a CIDR range, as numbers.
pub fn bounds(range: &str) -> Option<(u128, u128)> {
    let address = match sloppy_ip(range.split_once('/')?.0)? {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    };
    let hosts = u128::MAX.checked_shr(128 - Cidr::parse(range)?.host_bits()).unwrap_or(0);
    Some((address & !hosts, address | hosts))
}

pub enum CidrError {
    Space,
    Malformed,
    SameFamily,
}

impl fmt::Display for CidrError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Space => "it contains a space",
            Self::Malformed => "it is not a CIDR range such as `10.96.0.0/12`",
            Self::SameFamily => "it has two ranges of the same IP family",
        })
    }
}

pub fn digits(text: &str) -> Option<u32> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// `net.SplitHostPort`.
pub fn split_host_port(text: &str) -> Option<(&str, &str)> {
    let (host, port) = text.rsplit_once(':')?;
    match host.strip_prefix('[') {
        Some(bracketed) => Some((bracketed.strip_suffix(']')?, port)),
        None => (!host.contains(':')).then_some((host, port)),
    }
}

/// A lower-case RFC 1123 subdomain.
pub fn is_dns_subdomain(text: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty()
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    text.len() <= 253 && text.split('.').all(is_label)
}

pub struct Url<'a> {
    /// In lower case, and empty for a bare path.
    pub scheme: String,
    pub user: Option<&'a str>,
    pub host: &'a str,
    pub path: &'a str,
    pub query: &'a str,
    pub fragment: &'a str,
}

impl<'a> Url<'a> {
    /// `url.Parse`, which accepts many strings that a browser would reject.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        if text.contains(|character: char| character.is_ascii_control()) {
            return None;
        }
        let (text, query) = text.split_once('?').unwrap_or((text, ""));
        let (scheme, rest) = match text.split_once(':').filter(|(before, _)| !before.contains('/')) {
            Some((scheme, rest)) if is_scheme(scheme) => (scheme, rest),
            Some(_) => return None,
            None => ("", text),
        };
        let (authority, path) = match rest.strip_prefix("//") {
            Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            None => ("", rest),
        };
        let (user, host) =
            authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
        // `name:rest` is an opaque URL, so its rest is not validated.
        let is_opaque = !scheme.is_empty() && !rest.starts_with('/');
        let port = host.rsplit(']').next()?.rsplit_once(':').map_or("", |(_, port)| port);
        let escaped =
            |after: &str| after.len() >= 2 && after.bytes().take(2).all(|byte| byte.is_ascii_hexdigit());
        let valid = port.bytes().all(|byte| byte.is_ascii_digit())
            && !host.contains([' ', '\\', '^', '`', '{', '|', '}'])
            && (is_opaque || path.split('%').skip(1).all(escaped));
        valid.then(|| Self { scheme: scheme.to_ascii_lowercase(), user, host, path, query, fragment })
    }
}

impl Url<'_> {
    /// Whether the URL meets the requirements for an OIDC issuer.
    pub fn is_plain_https(&self) -> bool {
        self.scheme == "https" && self.user.is_none() && self.query.is_empty() && self.fragment.is_empty()
    }
}

/// Where traces may be sent.
pub fn is_grpc_target(text: &str) -> bool {
    let url = if text.contains("//") { text.to_owned() } else { format!("dns://{text}") };
    Url::parse(&url).is_some_and(|url| matches!(&*url.scheme, "dns" | "unix" | "unix-abstract"))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character))
}
