//! Just enough HTTP to take one JSON message from a browser extension, with a deadline and size limits.

use super::statement::MOST_BYTES;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::ops::Range;
use std::time::{Duration, Instant};

/// The time for a whole request. A limit for each read would let a slow client stay for ever.
const DEADLINE: Duration = Duration::from_secs(5);
const MOST_HEADER_BYTES: usize = 16 << 10;
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

#[derive(Clone, Copy)]
pub enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    MethodNotAllowed = 405,
    Timeout = 408,
    TooLarge = 413,
    NotJson = 415,
    Unprocessable = 422,
}

/// Why a request was not accepted.
pub struct Refusal {
    pub status: Status,
    pub cause: String,
}

impl Refusal {
    pub fn new(status: Status, cause: impl Into<String>) -> Self {
        Refusal { status, cause: cause.into() }
    }
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
    received: Vec<u8>,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Connection { stream, deadline: Instant::now() + DEADLINE, received: Vec::new() }
    }

    pub fn read_body(&mut self) -> Result<Vec<u8>, Refusal> {
        let body = self.read_headers()?;
        while self.received.len() < body.end {
            self.read_more()?;
        }
        Ok(self.received[body].to_vec())
    }

    pub fn respond(mut self, status: Status) -> io::Result<()> {
        let code = status as u16;
        write!(self.stream, "HTTP/1.1 {code} \r\nContent-Length: 0\r\nConnection: close\r\n\r\n")?;
        self.stream.shutdown(Shutdown::Write)?;
        // Closing with unread bytes would reset the connection, and the client would miss the answer.
        while self.read_more().is_ok() {
            self.received.clear();
        }
        Ok(())
    }

    /// Reads and checks the headers, and returns where the body will be among the received bytes.
    fn read_headers(&mut self) -> Result<Range<usize>, Refusal> {
        while self.received.len() < MOST_HEADER_BYTES {
            self.read_more()?;
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&self.received) {
                Ok(httparse::Status::Complete(start)) => {
                    check_sender(&request)?;
                    return Ok(start..start + json_length(&request)?);
                }
                Ok(httparse::Status::Partial) => {}
                Err(error) => {
                    let cause = format!("it is not HTTP: {error}");
                    return Err(Refusal::new(Status::BadRequest, cause));
                }
            }
        }
        Err(Refusal::new(Status::TooLarge, "the headers are too long"))
    }

    fn read_more(&mut self) -> Result<(), Refusal> {
        let mut chunk = [0; 8 << 10];
        match self.read_before_deadline(&mut chunk) {
            Ok(0) => Err(Refusal::new(Status::BadRequest, "the request is cut short")),
            Ok(len) => {
                self.received.extend_from_slice(&chunk[..len]);
                Ok(())
            }
            Err(_) => Err(Refusal::new(Status::Timeout, "the request stalled")),
        }
    }

    fn read_before_deadline(&mut self, chunk: &mut [u8]) -> io::Result<usize> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(time_left))?;
        self.stream.read(chunk)
    }
}

/// Returns a header's value in lower case.
fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(header.value).trim().to_ascii_lowercase())
}

/// Refuses a request that a web page may have sent.
fn check_sender(request: &httparse::Request) -> Result<(), Refusal> {
    // A browser labels every POST with its origin, and a page cannot forge that.
    if let Some(origin) = header(request, "Origin")
        && !EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme))
    {
        return Err(Refusal::new(Status::Forbidden, "it came from a web page"));
    }
    // Any other host is a web site whose DNS entry points to this machine.
    if !is_localhost(&header(request, "Host").unwrap_or_default()) {
        return Err(Refusal::new(Status::Forbidden, "it is not addressed to localhost"));
    }
    Ok(())
}

fn is_localhost(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    matches!(name, "localhost" | "127.0.0.1" | "[::1]")
}

/// Returns the length of the body, if the request posts JSON of an allowed size.
fn json_length(request: &httparse::Request) -> Result<usize, Refusal> {
    if request.method != Some("POST") {
        return Err(Refusal::new(Status::MethodNotAllowed, "it is not a POST"));
    }
    if !header(request, "Content-Type").unwrap_or_default().starts_with("application/json") {
        return Err(Refusal::new(Status::NotJson, "its Content-Type is not application/json"));
    }
    let Ok(length) = header(request, "Content-Length").unwrap_or_default().parse::<usize>() else {
        return Err(Refusal::new(Status::BadRequest, "it has no Content-Length"));
    };
    if length > MOST_BYTES {
        let cause = format!("it is larger than {} MB", MOST_BYTES >> 20);
        return Err(Refusal::new(Status::TooLarge, cause));
    }
    Ok(length)
}

#[cfg(test)]
mod tests {
    use super::is_localhost;

    #[test]
    fn only_the_loopback_names_are_localhost() {
        for host in ["localhost", "localhost:10043", "127.0.0.1:1", "[::1]", "[::1]:10043"] {
            assert!(is_localhost(host), "{host}");
        }
        for host in ["", "localhost.example", "example:80", "localhost:x"] {
            assert!(!is_localhost(host), "{host}");
        }
    }
}
