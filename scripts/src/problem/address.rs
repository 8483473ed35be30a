//! Where a problem is on the web, and what follows from that: its judge, submit page and name.

use super::{Number, short_name};
use crate::site::{self, Route, Site};

#[derive(Clone)]
pub struct Address {
    pub site: &'static Site,
    pub page: String,
    /// This is the problem's own page if the judge's submit page is not known.
    pub submit_page: String,
    /// A name that is fit for a folder and a package. Two problems may get the same one.
    pub name: String,
    /// A text that is the same for every address of one problem.
    identity: String,
    /// A word that is the same for every address on one judge, also on an unknown one.
    judge: String,
    /// Whether the address has a form that is known to lead to exactly one problem.
    pub is_exact: bool,
    /// Whether the address comes from a file's or a package's name, and is written nowhere.
    pub is_implied: bool,
}

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl From<Number> for Address {
    fn from(number: Number) -> Self {
        let site = &site::BAEKJOON;
        let route = &site.routes[0];
        let digits = number.to_string();
        let holes = [Hole { name: "{n}", value: &digits }];
        let page = format!("https://{}/{}", site.hosts[0], fill(route.page, &holes));
        Address::by_route(site, route, &holes, &page)
    }
}

impl Address {
    pub fn implied_by(number: Number) -> Self {
        Address { is_implied: true, ..number.into() }
    }

    /// Returns `None` unless `text` is a web address, because `submit` asks the system to open it.
    pub fn parse(text: &str) -> Option<Self> {
        let url = Url::parse(text)?;
        let site = site_of(&url.host);
        for route in site.routes {
            if let Some(holes) = match_route(route, url.path()) {
                return Some(Address::by_route(site, route, &holes, text));
            }
        }
        let parts = url.identifying_parts();
        Some(Address {
            site,
            page: text.to_owned(),
            submit_page: text.to_owned(),
            name: short_name::guess(&url.host, &parts),
            identity: format!("{}/{}", url.host, parts.join("/")),
            judge: if site.is_known() { site.name } else { short_name::judge_name(&url.host) }
                .into(),
            is_exact: false,
            is_implied: false,
        })
    }

    /// Reads an address as a person writes it. For a known judge, `https://` may be left out.
    pub fn parse_typed(text: &str, title: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(address) = Address::of_titled(text, title) {
            return Some(address);
        }
        Address::of_titled(&format!("https://{text}"), title)
            .filter(|address| address.site.is_known())
    }

    /// Reads an address that names a problem on the command line. A problem on Codeforces may also be
    /// written as `118A` or `cf-118a`.
    pub fn of_selector(text: &str) -> Option<Self> {
        // Higher numbers belong to gyms and groups, whose addresses do not follow from the number.
        const FIRST_GYM: u32 = 100_000;
        if let Some(address) = Address::parse_typed(text, "") {
            return Some(address);
        }
        let code = text.to_uppercase();
        let code = code.strip_prefix("CF-").unwrap_or(&code);
        let (contest, index) = code.split_at(code.find(|letter: char| !letter.is_ascii_digit())?);
        let is_index = matches!(index.as_bytes(), [b'A'..=b'Z'] | [b'A'..=b'Z', b'1'..=b'9']);
        if !is_index || Number::parse(contest)?.get() >= FIRST_GYM {
            return None;
        }
        Address::parse(&format!("https://codeforces.com/contest/{contest}/problem/{index}"))
    }

    /// Works like [`Self::parse`], but the title completes an address that names only a contest.
    ///
    /// Codeforces shows all of a contest's problems at `/problems`, and its first one at
    /// `/problem/0`. A title such as `B. Name` then says which problem it is.
    pub fn of_titled(text: &str, title: &str) -> Option<Self> {
        let page = text.split(['?', '#']).next()?.trim_end_matches('/');
        if let Some(contest) = page.strip_suffix("/problems").or(page.strip_suffix("/problem/0"))
            && let Some((index, _)) = title.split_once(". ")
            && let Some(address) = Address::parse(&format!("{contest}/problem/{index}"))
            && address.is_exact
            && address.number().is_none()
        {
            return Some(address);
        }
        Address::parse(text)
    }

    fn by_route(site: &'static Site, route: &Route, holes: &[Hole], page: &str) -> Self {
        let submit_path = fill(route.submit_page, holes);
        let mut submit_page = format!("https://{}/{submit_path}", site.hosts[0]);
        let identity = submit_page.to_lowercase();
        // Where one submits on the problem's own page, its language and its contest must stay.
        if match_route(route, &submit_path).is_some() {
            submit_page = page.to_owned();
        }
        Address {
            site,
            page: page.to_owned(),
            identity,
            submit_page,
            name: short_name::of_text(&fill(route.name, holes)),
            judge: site.name.to_owned(),
            is_exact: true,
            is_implied: false,
        }
    }

    /// Returns the problem's number, if it is on Baekjoon.
    pub fn number(&self) -> Option<Number> {
        if !self.is_exact {
            return None;
        }
        Number::of_package(&self.name)
    }

    /// Returns what a message calls the problem.
    pub fn label(&self) -> String {
        match self.number() {
            Some(number) => number.to_string(),
            None if self.is_exact => self.name.clone(),
            None => self.page.clone(),
        }
    }

    pub fn is_on_same_judge(&self, other: &Address) -> bool {
        self.judge == other.judge
    }
}

struct Url<'a> {
    /// The host in lower case, without `www.` or a port.
    host: String,
    /// The path, the query and the fragment.
    after_host: &'a str,
}

impl<'a> Url<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let bare = text.strip_prefix("https://").or(text.strip_prefix("http://"))?;
        let host_end = bare.find(['/', '?', '#']).unwrap_or(bare.len());
        let (host_and_port, after_host) = bare.split_at(host_end);
        let host = host_and_port.split(':').next()?.to_lowercase();
        if host.is_empty() || bare.contains(char::is_control) {
            return None;
        }
        let host = host.strip_prefix("www.").unwrap_or(&host).to_owned();
        Some(Url { host, after_host })
    }

    fn path(&self) -> &'a str {
        self.after_host.split(['?', '#']).next().unwrap_or_default().trim_matches('/')
    }

    /// Returns the segments and parameters, without those that only change how the page looks.
    fn identifying_parts(&self) -> Vec<&'a str> {
        const DISPLAY_PARAMETERS: &[&str] = &["lang=", "locale=", "language=", "author="];
        let mut parts = Vec::new();
        for part in self.after_host.split(['/', '?', '&', '#']) {
            let is_for_display = DISPLAY_PARAMETERS.iter().any(|name| part.starts_with(name));
            if !part.is_empty() && !is_for_display {
                parts.push(part);
            }
        }
        parts
    }
}

fn site_of(host: &str) -> &'static Site {
    for site in site::KNOWN {
        for known in site.hosts {
            if host == *known || host.ends_with(&format!(".{known}")) {
                return site;
            }
        }
    }
    &site::OTHER
}

/// A `{x}` of a route, and the segment of an address that stands in its place.
struct Hole<'a> {
    name: &'static str,
    value: &'a str,
}

/// Returns the route's holes if `path` has its form.
fn match_route<'a>(route: &Route, path: &'a str) -> Option<Vec<Hole<'a>>> {
    if route.page.split('/').count() != path.split('/').count() {
        return None;
    }
    let mut holes = Vec::new();
    for (expected, segment) in route.page.split('/').zip(path.split('/')) {
        if expected.starts_with('{') && fits_hole(expected, segment) {
            holes.push(Hole { name: expected, value: segment });
        } else if expected.starts_with('{') || expected != segment {
            return None;
        }
    }
    Some(holes)
}

/// The hole `{n}` takes only a problem's number. Any other takes a plain word, but not `0`, which
/// stands for whichever problem comes first.
fn fits_hole(name: &str, segment: &str) -> bool {
    if name == "{n}" {
        return segment.parse::<Number>().is_ok();
    }
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-' || letter == '_';
    !segment.is_empty() && segment != "0" && segment.chars().all(is_plain)
}

fn fill(form: &str, holes: &[Hole]) -> String {
    let mut text = form.to_owned();
    for hole in holes {
        text = text.replace(hole.name, hole.value);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(url: &str) -> Address {
        Address::parse(url).unwrap()
    }

    #[test]
    fn a_known_form_gives_the_name_and_the_submit_page() {
        for (url, name, submit_page) in [
            ("http://www.acmicpc.net/problem/1000/", "boj-1000", "acmicpc.net/submit/1000"),
            ("https://boj.kr/1000", "boj-1000", "acmicpc.net/submit/1000"),
            (
                "https://m1.codeforces.com/problemset/problem/118/A?locale=en",
                "cf-118a",
                "codeforces.com/contest/118/submit?submittedProblemIndex=A",
            ),
            (
                "https://atcoder.jp/contests/abc096/tasks/abc096_a",
                "at-abc096-a",
                "atcoder.jp/contests/abc096/submit?taskScreenName=abc096_a",
            ),
        ] {
            assert_eq!(parse(url).name, name);
            assert_eq!(parse(url).submit_page, format!("https://{submit_page}"));
        }
    }

    #[test]
    fn two_addresses_of_one_problem_are_equal() {
        assert!(parse("https://boj.kr/1000") == Address::from("1000".parse::<Number>().unwrap()));
        assert!(parse("https://a.org/p?id=1&lang=en") == parse("http://www.a.org/p?id=1"));
        assert!(parse("https://a.org/p?id=1") != parse("https://a.org/p?id=2"));
    }

    #[test]
    fn codeforces_has_other_hosts_and_paths() {
        for host in ["codeforces.net", "codeforces.ml", "codeforc.es", "mirror.codeforces.com"] {
            let address = parse(&format!("https://{host}/contest/4/problem/A"));
            assert!(address == parse("https://codeforces.com/problemset/problem/4/A"), "{host}");
        }
        for (path, submit_path) in [
            ("problemset/gymProblem/100001/A", "gym/100001/submit?submittedProblemIndex=A"),
            ("problemsets/acmsguru/problem/99999/123", "problemsets/acmsguru/submit/99999/123"),
            (
                "edu/course/2/lesson/4/1/practice/contest/9/problem/A",
                "edu/course/2/lesson/4/1/practice/contest/9/submit?submittedProblemIndex=A",
            ),
        ] {
            let address = parse(&format!("https://codeforces.com/{path}"));
            assert_eq!(address.submit_page, format!("https://codeforces.com/{submit_path}"));
        }
    }

    #[test]
    fn a_title_says_which_problem_of_a_contest_is_meant() {
        for end in ["problem/0", "problems?locale=en"] {
            let url = format!("https://codeforces.com/contest/2301/{end}");
            assert_eq!(Address::of_titled(&url, "A1. Pebbles").unwrap().name, "cf-2301a1");
            assert!(!Address::of_titled(&url, "Pebbles").unwrap().is_exact);
        }
    }

    #[test]
    fn the_scheme_may_be_left_out_for_a_known_judge() {
        let address = Address::parse_typed(" codeforces.com/contest/4/problem/A", "").unwrap();
        assert_eq!(address.page, "https://codeforces.com/contest/4/problem/A");
        assert!(Address::parse_typed("notes.txt", "").is_none());
    }

    #[test]
    fn a_problem_on_codeforces_has_a_short_form() {
        for text in ["118B2", "118b2", "cf-118b2", "codeforces.com/problemset/problem/118/B2"] {
            assert_eq!(Address::of_selector(text).unwrap().name, "cf-118b2");
        }
        for text in ["118", "A", "118AB", "118B22", "118번", "100001A", "cf-round"] {
            assert!(Address::of_selector(text).is_none(), "{text}");
        }
    }

    #[test]
    fn jungol_and_doj_take_submissions_on_the_problems_page() {
        for (url, name) in [
            ("https://www.jungol.co.kr/problem/1000?cursor=x", "jungol-1000"),
            ("https://jungol.co.kr/contest/42/problem/3", "jungol-contest-42-3"),
            ("https://doj.kr/en/problems/71?contest=round9", "doj-71"),
        ] {
            assert_eq!((&*parse(url).name, &*parse(url).submit_page), (name, url));
            assert_eq!(parse(url).number(), None);
        }
        let in_contest = parse("https://doj.kr/en/problems/71?contest=round9");
        assert!(in_contest == parse("https://doj.kr/ko/problems/71"));
    }

    #[test]
    fn only_a_judges_own_host_has_its_rules() {
        let lookalike = parse("https://notacmicpc.net/problem/1000");
        assert_eq!(lookalike.site.name, site::OTHER.name);
        assert_eq!(lookalike.number(), None);
    }

    #[test]
    fn only_a_web_address_is_an_address() {
        for text in ["", "file:///a.html", "https://", "https:///a", "https://a.org/\n"] {
            assert!(Address::parse(text).is_none(), "{text}");
        }
    }
}
