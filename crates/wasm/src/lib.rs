//! The JavaScript API: the command line's answers, as functions of a text. Its types are in `npm/`.

mod request;

use irlens_core::Rewrites;
use irlens_core::{Diff, Error, JSON_VERSION, Likeness, Report};
use serde::Serialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::request::Request;

/// The facts of each function, with the diagnostics. A function with errors has no facts.
#[wasm_bindgen]
pub fn analyse(command: &str, text: String, options: JsValue) -> Result<JsValue, JsError> {
    let request = Request::new(command, options)?;
    let document = request.read(text)?;
    let mut diagnostics = document.diagnostics_for(&request.options);
    let (mut functions, mut refused) = (Vec::new(), Vec::new());
    for function in request.functions(&document)? {
        diagnostics.extend(function.diagnostics_for(&request.options));
        match function.analyse(&request.options) {
            Ok(report) => functions.push(report.json()),
            Err(error) => refused.push(json!({ "name": function.name(), "reason": error.to_string() })),
        }
    }
    to_js(
        &json!({ "version": JSON_VERSION, "functions": functions, "refused": refused, "diagnostics": diagnostics }),
    )
}

/// The text, rewritten as by `--emit`.
#[wasm_bindgen]
pub fn emit(command: &str, text: String, options: JsValue) -> Result<String, JsError> {
    let request = Request::new(command, options)?;
    let document = request.read_whole(text)?;
    let edits = request.functions(&document)?.map(|function| function.analyse(&request.options)?.edits());
    Ok(document.apply(edits.collect::<Result<_, _>>()?))
}

/// The annotated listing.
#[wasm_bindgen]
pub fn listing(command: &str, text: String, options: JsValue) -> Result<String, JsError> {
    let request = Request::new(command, options)?;
    let document = request.read_whole(text)?;
    let listings =
        request.functions(&document)?.map(|function| Ok(function.analyse(&request.options)?.listing()));
    Ok(listings.collect::<Result<Vec<_>, Error>>()?.join("\n"))
}

/// The derivation of one fact.
#[wasm_bindgen]
pub fn why(command: &str, text: String, question: JsValue, options: JsValue) -> Result<String, JsError> {
    let question =
        request::question(question)?.ok_or_else(|| JsError::new("`why` needs a question, such as \"%x\""))?;
    of_one_function(command, text, options, |report| report.why(&question))
}

/// What the algorithm did, a sentence for each step.
#[wasm_bindgen]
pub fn steps(
    command: &str,
    text: String,
    question: JsValue,
    options: JsValue,
) -> Result<Vec<String>, JsError> {
    let question = request::question(question)?;
    let steps = of_one_function(command, text, options, |report| report.steps(question.as_ref()))?;
    Ok(steps.lines().map(String::from).collect())
}

/// The generic operations that one instruction is like.
#[wasm_bindgen]
pub fn like(text: String, instruction: JsValue, options: JsValue) -> Result<JsValue, JsError> {
    let instruction = request::from_js(instruction)
        .map_err(|_| JsError::new("`like` needs an instruction's index, from 0"))?;
    let request = Request::new("check", options)?;
    let document = request.read_whole(text)?;
    let found = request.only_function(&document)?.like(instruction)?;
    to_js(&found.iter().map(Likeness::json).collect())
}

/// What changed between two texts or, without a second, from pass to pass in a dump.
#[wasm_bindgen]
pub fn diff(before: String, after: Option<String>, options: JsValue) -> Result<JsValue, JsError> {
    let request = Request::new("diff", options)?;
    let before = request.read_whole(before)?;
    let after = after.map(|text| request.read_whole(text)).transpose()?;
    let diff = Diff::asked(&before, after.as_ref(), request.function.as_slice(), &request.options)?;
    let pairs = diff.pairs_of(request.pass.as_slice())?.into_iter();
    to_js(&diff.whole_json(pairs.map(|pair| Diff::pair_json(pair, &diff.compare(pair))).collect()))
}

/// Whether each rewrite keeps its function's meaning: between two texts, from `@src` to `@tgt`, or from pass to pass.
#[wasm_bindgen]
pub fn verify(before: String, after: Option<String>, options: JsValue) -> Result<JsValue, JsError> {
    let request = Request::new("verify", options)?;
    let before = request.read_whole(before)?;
    let after = after.map(|text| request.read_whole(text)).transpose()?;
    let rewrites = Rewrites::of(&before, after.as_ref());
    let pairs = rewrites.pairs(request.function.as_slice(), request.pass.as_slice())?;
    let judged = pairs.iter().filter_map(|pair| {
        Some(rewrites.verdict(pair, &request.options)?.map(|it| Rewrites::json(pair, &it)))
    });
    to_js(&json!({ "version": JSON_VERSION, "functions": judged.collect::<Result<Vec<_>, _>>()? }))
}

fn of_one_function(
    command: &str,
    text: String,
    options: JsValue,
    ask: impl FnOnce(&Report) -> Result<String, Error>,
) -> Result<String, JsError> {
    let request = Request::new(command, options)?;
    let document = request.read_whole(text)?;
    Ok(ask(&request.only_function(&document)?.analyse(&request.options)?)?)
}

fn to_js(json: &Value) -> Result<JsValue, JsError> {
    Ok(json.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
