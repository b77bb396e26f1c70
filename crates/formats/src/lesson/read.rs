//! From Markdown's blocks to stages.

use super::prose::{self, Prose, Style};
use super::{Answer, Lesson, LessonError, MAX_BYTES, MAX_STAGES, Reveal, Stage};
use crate::Place;

const VERSION: &str = "1";

/// Tells a lesson from code that merely stands in Markdown's fences.
pub fn is_lesson(text: &str) -> bool {
    let fences = text.lines().filter_map(|line| line.strip_prefix("```"));
    text.len() <= MAX_BYTES && fences.filter_map(role).any(|role| role == Role::Source)
}

/// What a fenced block is for, told by the last word after its fence.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Source,
    Compare,
    View,
    Reveal,
}

fn role(fence_words: &str) -> Option<Role> {
    match fence_words.split_whitespace().last()? {
        "source" => Some(Role::Source),
        "compare" => Some(Role::Compare),
        "view" => Some(Role::View),
        "reveal" => Some(Role::Reveal),
        _ => None,
    }
}

/// A message, and how many lines below the start of its block the fault is.
type Fault = (usize, String);

fn fault<T>(message: &str) -> Result<T, Fault> {
    Err((0, message.to_owned()))
}

#[derive(Default)]
struct Reader {
    title: Option<String>,
    /// What stands between the title and the first stage, which opens with it.
    introduction: Vec<Prose>,
    stages: Vec<Stage>,
}

impl Lesson {
    pub fn read(markdown: &str) -> Result<Lesson, LessonError> {
        let at_start = |message: &str| LessonError { line: 1, message: message.to_owned() };
        if markdown.len() > MAX_BYTES {
            return Err(at_start("a lesson may be at most 1 MB"));
        }
        let markdown = markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut reader = Reader::default();
        for (offset, block) in prose::blocks(&markdown) {
            reader.add(block).map_err(|(below, message)| LessonError {
                line: markdown[..offset].matches('\n').count() + 1 + below,
                message,
            })?;
        }
        match (reader.title, reader.stages.first()) {
            (None, _) => Err(at_start("a lesson starts with its title, as in `# Known bits`")),
            (_, None) => Err(at_start("a lesson needs a stage, which starts with a `## ` heading")),
            (_, Some(first)) if first.code.source.is_empty() => {
                Err(at_start("the first stage needs code, in a block that opens with ```llvm source"))
            }
            (Some(title), _) => Ok(Lesson { title, stages: reader.stages }),
        }
    }
}

impl Reader {
    fn add(&mut self, block: Prose) -> Result<(), Fault> {
        match &block {
            Prose::Styled(Style::Heading(1), _) if self.title.is_none() => self.title = Some(block.text()),
            Prose::Styled(Style::Heading(2), _) => self.start_stage(block.text())?,
            Prose::Styled(Style::CodeBlock(words), _) if let Some(role) = role(words) => {
                match self.stages.last_mut() {
                    Some(stage) => add_fenced(stage, role, block.text())?,
                    None => return fault("this block belongs in a stage, below a `## ` heading"),
                }
            }
            _ => match self.stages.last_mut() {
                Some(Stage { reveal: Some(reveal), .. }) => reveal.prose.push(block),
                Some(stage) => stage.prose.push(block),
                None => self.introduction.push(block),
            },
        }
        Ok(())
    }

    fn start_stage(&mut self, title: String) -> Result<(), Fault> {
        if self.stages.len() == MAX_STAGES {
            return fault("a lesson may have at most 100 stages");
        }
        let code = self.stages.last().map(|stage| stage.code.clone()).unwrap_or_default();
        self.stages.push(Stage {
            title,
            code,
            prose: std::mem::take(&mut self.introduction),
            ..Stage::default()
        });
        Ok(())
    }
}

fn add_fenced(stage: &mut Stage, role: Role, text: String) -> Result<(), Fault> {
    if stage.reveal.is_some() {
        return fault("only prose may follow a stage's `reveal` block: start a new stage with `## `");
    }
    match role {
        Role::Source => stage.code.source = text,
        Role::Compare => stage.code.other = text,
        Role::View => each_setting(&text, |key, value| set(&mut stage.place, key, value))?,
        Role::Reveal => {
            let place = Place { step: None, ..stage.place.clone() };
            let mut reveal = Reveal { place, answers: Vec::new(), prose: Vec::new() };
            each_setting(&text, |key, value| match key {
                "answer" => read_answer(value, &stage.code.source).map(|answer| reveal.answers.push(answer)),
                _ => set(&mut reveal.place, key, value),
            })?;
            stage.reveal = Some(reveal);
        }
    }
    Ok(())
}

fn each_setting(text: &str, mut apply: impl FnMut(&str, &str) -> Result<(), String>) -> Result<(), Fault> {
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let setting = line.split_once(':').ok_or_else(|| "expected `name: value`".to_owned());
        setting
            .and_then(|(key, value)| apply(key.trim(), value.trim()))
            .map_err(|message| (index + 1, message))?;
    }
    Ok(())
}

fn set(place: &mut Place, key: &str, value: &str) -> Result<(), String> {
    match key {
        "version" if value == VERSION => {}
        "version" => return Err(format!("this lesson is of version {value}, which needs a newer IR Lens")),
        "answer" => return Err("an answer belongs in a `reveal` block".into()),
        "step" | "copy" if value.parse::<u32>().is_err() => return Err(format!("`{key}` takes a number")),
        "function" => place.function = Some(value.trim_start_matches('@').to_owned()),
        _ if place.set(key, value) => {}
        _ => drop(place.switches.insert(key.to_owned(), value.to_owned())),
    }
    Ok(())
}

fn read_answer(value: &str, source: &str) -> Result<Answer, String> {
    let (line, expected) = value.split_once("=>").map_or((value, None), |(line, rest)| (line, Some(rest)));
    let answer =
        Answer { line: line.trim().to_owned(), expected: expected.map(|text| text.trim().to_owned()) };
    match answer.find_line(source) {
        Some(_) if !answer.line.is_empty() => Ok(answer),
        _ => Err(format!("no line of this stage's code starts with `{}`", answer.line)),
    }
}
