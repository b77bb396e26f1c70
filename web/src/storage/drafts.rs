//! The texts that the user has written or edited.
//!
//! Only the tab that holds a draft's lock writes to it. Any other tab that edits the same text
//! starts a new draft, so tabs cannot destroy each other's work.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::JsValue;

use super::database::Database;
use super::{locks, settings};
use crate::session::Texts;

const VERSION: u32 = 1;
const SUMMARIES: &str = "summaries";
const TEXTS: &str = "texts";

/// A browser may drop a write to the database when its tab closes. So until the write is done, a
/// copy stands under this key in localStorage, which is written at once, for the next visit to find.
const IN_FLIGHT: &str = "draft-in-flight";
const LONGEST_IN_FLIGHT: u32 = 500_000;

type Saved = Result<(), JsValue>;

/// How many drafts are kept of the user's own, and how many more of borrowed ones.
pub const KEPT: usize = 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub id: String,
    pub title: String,
    /// In milliseconds since 1970.
    pub saved: f64,
    pub length: u32,
    /// An edit of a link or a lesson. It never displaces a draft of the user's own.
    pub borrowed: bool,
    pub place: Vec<(String, String)>,
}

pub struct Drafts {
    database: Database,
    owned: RefCell<Vec<String>>,
}

impl Drafts {
    pub async fn open() -> Result<Drafts, JsValue> {
        let database = Database::open("irlens", VERSION, &[SUMMARIES, TEXTS]).await?;
        let drafts = Drafts { database, owned: RefCell::default() };
        let interrupted = settings::load::<(Summary, Texts)>(IN_FLIGHT);
        settings::remove(IN_FLIGHT);
        if let Some((summary, texts)) = interrupted
            && !drafts
                .list()
                .await
                .iter()
                .any(|stored| stored.id == summary.id && stored.saved >= summary.saved)
            && let Ok(written) = drafts.save(&summary, Some(&texts))
        {
            written.await.ok();
        }
        Ok(drafts)
    }

    /// The newest first.
    pub async fn list(&self) -> Vec<Summary> {
        let stored = self.database.all(SUMMARIES).await.unwrap_or_default();
        let mut summaries: Vec<Summary> = Vec::new();
        for summary in stored.iter().filter_map(|summary| from_value::<Summary>(summary).ok()) {
            summaries.insert(summaries.partition_point(|other| other.saved > summary.saved), summary);
        }
        summaries
    }

    pub async fn texts(&self, id: &str) -> Option<Texts> {
        from_value(self.database.get(TEXTS, id).await.ok()?).ok()
    }

    /// Whether this tab may write to the draft from now on.
    pub async fn claim(&self, id: &str) -> bool {
        if self.owned.borrow().iter().any(|owned| owned == id) {
            return true;
        }
        let claimed = locks::claim(id).await;
        if claimed {
            self.owned.borrow_mut().push(id.to_owned());
        }
        claimed
    }

    /// Without `texts`, only the summary changes.
    pub fn save(
        &self,
        summary: &Summary,
        texts: Option<&Texts>,
    ) -> Result<impl Future<Output = Saved> + use<>, JsValue> {
        let mut changes = vec![(SUMMARIES, Some(to_value(summary)?))];
        if let Some(texts) = texts {
            changes.push((TEXTS, Some(to_value(texts)?)));
        }
        let noted = texts.filter(|_| summary.length <= LONGEST_IN_FLIGHT);
        let noted = noted.map(|texts| settings::save(IN_FLIGHT, &(summary, texts))).is_some();
        let (written, saved) = (self.database.write(&summary.id, &changes)?, summary.saved);
        Ok(async move {
            written.await?;
            let is_ours = |(summary, _): (Summary, Texts)| summary.saved == saved;
            if noted && settings::load(IN_FLIGHT).is_some_and(is_ours) {
                settings::remove(IN_FLIGHT);
            }
            Ok(())
        })
    }

    pub async fn delete(&self, id: &str) {
        if let Ok(deleted) = self.database.write(id, &[(SUMMARIES, None), (TEXTS, None)]) {
            deleted.await.ok();
        }
    }

    /// Deletes the oldest drafts beyond those that are kept, unless another tab has them open.
    pub async fn prune(&self) {
        let summaries = self.list().await;
        for borrowed in [false, true] {
            for old in summaries.iter().filter(|summary| summary.borrowed == borrowed).skip(KEPT) {
                if self.claim(&old.id).await || !gloo::utils::window().is_secure_context() {
                    self.delete(&old.id).await;
                }
            }
        }
    }
}
