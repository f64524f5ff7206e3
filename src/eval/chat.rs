//! Asks a model behind an OpenAI-compatible endpoint.

use std::cell::Cell;
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};
use ureq::http::{HeaderValue, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::secrets::JUDGE_KEY;
use crate::{Error, ErrorKind, Result};

const ATTEMPTS: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const TIMEOUT: Duration = Duration::from_secs(120);

pub(super) enum Reply {
    Said(String),
    /// It fails one case, where an error would fail them all.
    Unusable(String),
}

pub(super) struct Chat {
    agent: ureq::Agent,
    endpoint: String,
    model: String,
    key: Option<String>,
    /// Reasoning models refuse a temperature, and are then asked without one.
    takes_temperature: Cell<bool>,
    pub progress: fn(&str),
}

/// Trusts the system's certificates, or those that `SSL_CERT_FILE` or `SSL_CERT_DIR` names.
fn tls(is_needed: bool) -> Result<TlsConfig> {
    let found = rustls_native_certs::load_native_certs();
    if is_needed && found.certs.is_empty() {
        let why = found.errors.first().map_or(String::new(), |error| format!(" ({error})"));
        return Err(Error::new(
            ErrorKind::Io,
            format!(
                "no trusted certificate was found{why}: install the system's, or name a PEM file in SSL_CERT_FILE"
            ),
        ));
    }
    let roots: Vec<_> =
        found.certs.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
    #[allow(deprecated, reason = "the other provider is far slower to build")]
    let provider = rustls::crypto::ring::default_provider().into();
    Ok(TlsConfig::builder()
        .root_certs(RootCerts::new_with_certs(&roots))
        .unversioned_rustls_crypto_provider(provider)
        .build())
}

impl Chat {
    pub fn new(url: &str, model: &str, progress: fn(&str)) -> Result<Self> {
        if !url.parse::<Uri>().is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https"))) {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                "--judge takes a URL such as http://localhost:8080/v1",
            ));
        }
        let key =
            env::var(JUDGE_KEY).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        if key.as_deref().is_some_and(|key| HeaderValue::from_str(key).is_err()) {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                format!("{JUDGE_KEY} holds a character that no HTTP header can"),
            ));
        }
        let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let endpoint = format!(
            "{}/chat/completions{query}",
            base.trim_end_matches('/').trim_end_matches("/chat/completions")
        );
        let is_local =
            url.parse::<Uri>().is_ok_and(|uri| uri.host().is_some_and(crate::address::is_loopback));
        // A redirect would take the key and the phrases to a host that nobody named.
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(ureq::Proxy::try_from_env().filter(|_| !is_local))
            .tls_config(tls(url.starts_with("https"))?)
            .timeout_global(Some(TIMEOUT));
        Ok(Self {
            agent: config.build().into(),
            endpoint,
            model: model.into(),
            key,
            takes_temperature: true.into(),
            progress,
        })
    }

    pub fn ask(&self, messages: &Value) -> Result<Reply> {
        let mut body = json!({"model": self.model, "messages": messages});
        if self.takes_temperature.get() {
            body["temperature"] = 0.into();
        }
        let mut attempt = 0;
        loop {
            attempt += 1;
            let mut request = self.agent.post(&self.endpoint).content_type("application/json");
            if let Some(key) = &self.key {
                request = request.header("authorization", format!("Bearer {key}"));
            }
            let mut wait = FIRST_WAIT * 2u32.pow(attempt - 1);
            let (why, is_reachable) = match request.send(body.to_string()) {
                Err(error) => (self.quote(&error.to_string()), false),
                Ok(mut response) => {
                    let status = response.status();
                    let asked = response
                        .headers()
                        .get("retry-after")
                        .and_then(|value| value.to_str().ok()?.parse().ok());
                    wait = asked.map_or(wait, Duration::from_secs).min(LONGEST_WAIT);
                    let text = response
                        .body_mut()
                        .read_to_string()
                        .unwrap_or_else(|error| error.to_string());
                    if status.is_success() {
                        return Ok(self.message_in(&text));
                    }
                    if status == 400 && self.takes_temperature.replace(false) {
                        return self.ask(messages);
                    }
                    let why = format!("{status} {}", self.quote(&text));
                    if status != 429 && !status.is_server_error() {
                        return Err(Error::new(
                            ErrorKind::JudgeFailed,
                            format!(
                                "the judge answered {why}: check --judge, --model and {JUDGE_KEY}"
                            ),
                        ));
                    }
                    (why, true)
                }
            };
            match (attempt < ATTEMPTS, is_reachable) {
                (true, _) => (self.progress)(&format!(
                    "  {why}; trying again in {:.1} s",
                    wait.as_secs_f64()
                )),
                (false, true) => {
                    return Ok(Reply::Unusable(format!("still {why} after {ATTEMPTS} attempts")));
                }
                (false, false) => {
                    return Err(Error::new(
                        ErrorKind::JudgeFailed,
                        format!("the judge gives no answer ({why}): check --judge"),
                    ));
                }
            }
            thread::sleep(wait);
        }
    }

    fn message_in(&self, body: &str) -> Reply {
        let reply = serde_json::from_str::<Value>(body).unwrap_or_default();
        match reply["choices"][0]["message"]["content"].as_str() {
            Some(content) => Reply::Said(content.into()),
            None => Reply::Unusable(format!("no message in {}", self.quote(body))),
        }
    }

    /// The start of what the server said. Some servers echo the key that they refuse.
    pub fn quote(&self, text: &str) -> String {
        let text = self.key.as_ref().map_or(text.to_owned(), |key| text.replace(key, "[key]"));
        format!("{:?}", text.trim().chars().take(200).collect::<String>())
    }
}
