//! Options and questions, as JavaScript gives them.

use std::collections::BTreeMap;

use irlens_core::{Choice, Document, Function, Options, Question};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object of options")]
struct Given {
    mode: Option<String>,
    target: Option<String>,
    function: Option<Choice>,
    pass: Option<String>,
    switches: Option<BTreeMap<String, Value>>,
}

pub struct Request {
    pub options: Options,
    target: Option<String>,
    pub function: Option<Choice>,
    pub pass: Option<String>,
}

/// Goes through JSON, because serde-wasm-bindgen alone would not notice a misspelt field.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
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
        Ok(Request { options, target: given.target, function: given.function, pass: given.pass })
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
        document.check_outline()?;
        Ok(document)
    }

    fn chosen(&self, document: &Document) -> Result<Vec<usize>, JsError> {
        Ok(document.of_passes(document.choose(self.function.as_slice())?, self.pass.as_slice())?)
    }

    pub fn functions<'d>(
        &self,
        document: &'d Document,
    ) -> Result<impl Iterator<Item = Function<'d>> + use<'d>, JsError> {
        let chosen = self.chosen(document)?;
        Ok(chosen.into_iter().filter_map(|index| document.function(index)))
    }

    pub fn only_function<'d>(&self, document: &'d Document) -> Result<Function<'d>, JsError> {
        match self.chosen(document)?[..] {
            [_, _, ..] => {
                Err(JsError::new("the text has several functions; choose one with the option `function`"))
            }
            ref chosen => (chosen.first().and_then(|&only| document.function(only)))
                .ok_or_else(|| JsError::new("the text defines no function")),
        }
    }
}

pub fn question(given: JsValue) -> Result<Option<Question>, JsError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields, expecting = "a name, or an object with `about`")]
    struct Detailed {
        about: String,
        at: Option<usize>,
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
