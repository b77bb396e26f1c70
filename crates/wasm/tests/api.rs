//! The JavaScript API, in a browser: `cargo xtask test wasm`.
#![cfg(target_arch = "wasm32")]

use irlens_wasm::{analyse, diff, emit, like, listing, steps, why};
use serde_json::{Value, json};
use wasm_bindgen::{JsCast, JsError, JsValue};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const TWICE: &str = "\
define i8 @twice(ptr %p) {
  %first = load i8, ptr %p
  %again = load i8, ptr %p
  %sum = add i8 %first, %again
  %low = and i8 %sum, 15
  ret i8 %low
}
";

fn js(json: Value) -> JsValue {
    js_sys::JSON::parse(&json.to_string()).unwrap()
}

fn json(answer: Result<JsValue, JsError>) -> Value {
    serde_json::from_str(&String::from(js_sys::JSON::stringify(&answer.unwrap()).unwrap())).unwrap()
}

fn message<T: std::fmt::Debug>(answer: Result<T, JsError>) -> String {
    JsValue::from(answer.unwrap_err()).unchecked_into::<js_sys::Error>().message().into()
}

fn facts(command: &str, text: &str, options: Value) -> Value {
    json(analyse(command, text.into(), js(options)))["functions"][0].take()
}

#[wasm_bindgen_test]
fn each_command_gives_its_facts() {
    assert_eq!(facts("check", TWICE, Value::Null)["instructions"], 5);
    assert_eq!(facts("rename", TWICE, json!({ "mode": "llvm" }))["values"][1]["counter"], 2);
    assert_eq!(facts("memory-ssa", TWICE, json!({}))["accesses"][1]["state"], json!({ "kind": "entry" }));
    let values = facts("known-bits", TWICE, json!({}))["values"].take();
    assert_eq!(values.as_array().unwrap().last().unwrap()["bits"], "0000????");
}

#[wasm_bindgen_test]
fn switches_take_numbers_and_lists() {
    let text = "%sum = add i64 %a, %b\nret i64 %sum";
    let run = facts("run", text, json!({ "switches": { "set": ["%a=-3", "%b=1"], "limit": 9 } }));
    assert_eq!(run["result"], (u64::MAX - 1).to_string());
}

#[wasm_bindgen_test]
fn texts_come_back_rewritten_listed_and_explained() {
    assert!(emit("gvn", TWICE.into(), JsValue::UNDEFINED).unwrap().contains("add i8 %first, %first"));
    assert!(listing("known-bits", TWICE.into(), JsValue::UNDEFINED).unwrap().contains("0000????"));
    let question = js(json!({ "about": "%low", "bit": 7 }));
    assert!(why("known-bits", TWICE.into(), question, JsValue::UNDEFINED).unwrap().contains("15"));
    assert!(steps("gvn", TWICE.into(), JsValue::UNDEFINED, JsValue::UNDEFINED).unwrap().len() >= 4);
}

#[wasm_bindgen_test]
fn a_diff_hides_renaming_and_shows_a_change() {
    let renamed = |after: String| {
        json(diff(TWICE.into(), Some(after), js(json!({ "function": "twice" }))))["functions"][0]["renamed"]
            .take()
    };
    assert_eq!(renamed(TWICE.replace("%sum", "%total")), json!({ "removed": 0, "added": 0 }));
    assert_eq!(renamed(TWICE.replace("15", "7")), json!({ "removed": 1, "added": 1 }));
}

#[wasm_bindgen_test]
fn a_target_instruction_is_like_a_generic_one() {
    let text = "bb.0:\n  %0:gpr32 = COPY $w0\n  %1:gpr32 = UBFMWri %0, 31, 30\n";
    let ask = |instruction: Value| like(text.into(), js(instruction), js(json!({ "target": "aarch64" })));
    let operands = json!([{ "kind": "value", "text": "%0" }, { "kind": "constant", "text": "2" }]);
    assert_eq!(
        json(ask(json!(1))),
        json!([{ "operation": "mul", "predicate": null, "width": 32, "operands": operands }])
    );
    assert!(message(ask(json!(2))).ends_with("has no instruction 2"));
    assert!(message(ask(json!(-1))).contains("an instruction's index"));
}

#[wasm_bindgen_test]
fn a_function_is_chosen_by_name_or_by_index() {
    let text = format!("{TWICE}{}", TWICE.replace("@twice", "@second"));
    let changes = |options: Value| diff(text.clone(), Some(text.clone()), js(options));
    for function in [json!("second"), json!("@second"), json!(1)] {
        let options = json!({ "function": function });
        assert_eq!(facts("check", &text, options.clone())["name"], "second");
        assert_eq!(json(changes(options))["functions"][0]["name"], "second");
    }
    assert_eq!(message(changes(json!({ "function": "third" }))), "there is no function `@third`");
    assert!(message(like(text.clone(), 0.into(), JsValue::UNDEFINED)).contains("several functions"));
}

#[wasm_bindgen_test]
fn bad_text_is_a_diagnostic_and_bad_usage_is_thrown() {
    let answer = json(analyse("check", TWICE.replace("%sum, 15", "%lost, 15"), JsValue::UNDEFINED));
    assert_eq!((&answer["functions"], &answer["refused"][0]["name"]), (&json!([]), &json!("twice")));
    assert_eq!(
        (&answer["diagnostics"][0]["line"], &answer["diagnostics"][0]["column"]),
        (&json!(5), &json!(17))
    );

    assert!(
        message(analyse("licm", TWICE.into(), JsValue::UNDEFINED)).starts_with("there is no analysis `licm`")
    );
    assert!(
        message(analyse("check", TWICE.into(), js(json!({ "mdoe": "llvm" }))))
            .contains("unknown field `mdoe`")
    );
    assert!(message(emit("gvn", "int main() { return 0; }".into(), JsValue::UNDEFINED)).starts_with("1:1: "));
}
