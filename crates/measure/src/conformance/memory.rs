//! MemorySSA's accesses, beside `print<memoryssa>`.

use std::collections::HashMap;

use anyhow::Result;
use irlens_core::Mode;
use regex_lite::Regex;
use serde_json::{Value, json};

use super::ir::{bodies, is_instruction};
use super::{Case, Kind, members};

pub(super) fn compare(case: &mut Case) -> Result<()> {
    let Ok(printed) = case.llvm.run("opt -disable-output -passes=print<memoryssa>", case.text()) else {
        return Ok(());
    };
    let ours = case.facts("memory-ssa", Mode::Llvm)?;
    let access = Regex::new(r"^; (?:(\d+) = )?Memory(Def|Use|Phi)\((\w*)")?;
    for (name, lines) in bodies(&printed.log) {
        let mut states = HashMap::from([("liveOnEntry".to_owned(), json!({ "kind": "entry" }))]);
        let (mut accesses, mut instruction, mut block) = (Vec::new(), 0, "");
        for line in lines {
            match access.captures(line) {
                Some(found) if &found[2] == "Phi" => {
                    states
                        .insert(found[1].to_owned(), json!({ "kind": "phi", "block": format!("%{block}") }));
                }
                Some(found) => {
                    states.extend(found.get(1).map(|id| {
                        (id.as_str().to_owned(), json!({ "kind": "def", "instruction": instruction }))
                    }));
                    accesses.push((instruction, &found[2] == "Use", found[3].to_owned()));
                }
                None if is_instruction(line) => instruction += 1,
                None if line.starts_with([' ', ';']) => {}
                None => {
                    block = line.split(" ; preds").next().unwrap_or(line).trim_end().trim_end_matches(':')
                }
            }
        }
        let own: HashMap<_, &Value> = members(&ours, name, "accesses")
            .iter()
            .map(|own| (own["instruction"].as_u64(), &own["state"]))
            .collect();
        for (instruction, is_read, state) in accesses {
            let title =
                if is_read { "reads with MemorySSA's clobber" } else { "writes with MemorySSA's state" };
            let is_same = own.get(&Some(instruction)).copied() == states.get(&state);
            case.tally(Kind::Agreement, title, is_same, || format!("@{name}, instruction {instruction}"));
        }
    }
    Ok(())
}
