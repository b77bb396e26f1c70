//! Options and questions, as JavaScript gives them.

use std::collections::BTreeMap;

use irlens_core::{Document, Function, Options, Question, Severity};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object of options")]
struct Given {
    mode: Option<String>,
    target: Option<String>,
    function: Option<Chosen>,
    switches: Option<BTreeMap<String, Value>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`function` must be a name, or a function's index in the text")]
enum Chosen {
    Name(String),
    Index(usize),
}

pub struct Request {
    pub options: Options,
    target: Option<String>,
    function: Option<Chosen>,
}

/// Goes through JSON, because serde-wasm-bindgen alone would not notice a misspelt field.
fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(serde_json::from_value(serde_wasm_bindgen::from_value(value)?)?)
}

impl Request {
    pub fn new(command: &str, given: JsValue) -> Result<Request, JsError> {
        let given: Given = from_js::<Option<Given>>(given)?.unwrap_or_default();
        let mut options = Options::new(command)?;
        for (name, value) in
            given.switches.into_iter().flatten().chain(given.mode.map(|mode| ("mode".into(), mode.into())))
        {
            for entry in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
                options = match entry {
                    Value::Null => options,
                    Value::Bool(is_on) => options.set(&name, if *is_on { "on" } else { "off" })?,
                    Value::String(text) => options.set(&name, text)?,
                    other => options.set(&name, &other.to_string())?,
                };
            }
        }
        Ok(Request { options, target: given.target, function: given.function })
    }

    pub fn read(&self, text: String) -> Result<Document, JsError> {
        let document = Document::read(text);
        Ok(match &self.target {
            Some(target) => document.for_target(target)?,
            None => document,
        })
    }

    /// Throws the first error, for the answers that have no place for diagnostics.
    pub fn read_whole(&self, text: String) -> Result<Document, JsError> {
        let document = self.read(text)?;
        match document.outline_diagnostics().iter().find(|found| found.severity == Severity::Error) {
            Some(error) => Err(JsError::new(&error.to_string())),
            None => Ok(document),
        }
    }

    /// Whether the option `function` leaves a function of this name in.
    pub fn wants(&self, name: &str) -> bool {
        !matches!(&self.function, Some(Chosen::Name(chosen)) if chosen.trim_start_matches('@') != name)
    }

    pub fn functions<'d>(
        &self,
        document: &'d Document,
    ) -> Result<impl Iterator<Item = Function<'d>> + use<'d>, JsError> {
        let is_chosen = |&(index, name): &(usize, &str)| match self.function {
            Some(Chosen::Index(chosen)) => chosen == index,
            _ => self.wants(name),
        };
        let chosen: Vec<usize> =
            document.function_names().enumerate().filter(is_chosen).map(|(index, _)| index).collect();
        if chosen.is_empty() && self.function.is_some() {
            return Err(JsError::new(
                "the text does not define the function that the option `function` names",
            ));
        }
        Ok(chosen.into_iter().filter_map(|index| document.function(index)))
    }
}

pub fn question(given: JsValue) -> Result<Option<Question>, JsError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields, expecting = "a name, or an object with `about`")]
    struct Detailed {
        about: String,
        at: Option<u32>,
        bit: Option<u32>,
        versus: Option<String>,
    }

    if let Some(subject) = given.as_string() {
        return Ok(Some(Question::about(&subject)));
    }
    Ok(from_js::<Option<Detailed>>(given)?.map(|detailed| {
        let question = Question::about(&detailed.about);
        let question = detailed.at.into_iter().fold(question, Question::at);
        let question = detailed.bit.into_iter().fold(question, Question::bit);
        detailed.versus.as_deref().into_iter().fold(question, Question::versus)
    }))
}
