//! IndexedDB as tables of keys and values. Unlike localStorage, it has room for large texts.

use gloo::events::EventListener;
use js_sys::{Array, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbRequest, IdbTransactionMode};

pub struct Database(IdbDatabase);

/// Puts a value in a table, or with `None` deletes it.
pub type Change = (&'static str, Option<JsValue>);

impl Database {
    /// Fails if storage is blocked, or if a later release has raised the version.
    pub async fn open(name: &str, version: u32, tables: &'static [&str]) -> Result<Database, JsValue> {
        let factory = gloo::utils::window().indexed_db()?.ok_or(JsValue::NULL)?;
        let request = factory.open_with_u32(name, version)?;
        let upgrading = request.clone();
        let _upgrade = EventListener::new(&request, "upgradeneeded", move |_| {
            let database: IdbDatabase = upgrading.result().unwrap_or_default().unchecked_into();
            for table in tables {
                // A missing table shows as a failure of the first read or write.
                database.create_object_store(table).ok();
            }
        });
        let database: IdbDatabase = result_of(&request).await?.unchecked_into();
        let closing = database.clone();
        // Otherwise this tab would hold up a later release's upgrade.
        EventListener::new(&database, "versionchange", move |_| closing.close()).forget();
        Ok(Database(database))
    }

    pub async fn get(&self, table: &str, key: &str) -> Result<JsValue, JsValue> {
        result_of(&self.0.transaction_with_str(table)?.object_store(table)?.get(&key.into())?).await
    }

    pub async fn all(&self, table: &str) -> Result<Array, JsValue> {
        let request = self.0.transaction_with_str(table)?.object_store(table)?.get_all()?;
        Ok(result_of(&request).await?.unchecked_into())
    }

    /// Makes all of the changes or none. They are handed to the browser before this returns,
    /// since the page may be closing.
    pub fn write(&self, key: &str, changes: &[Change]) -> Result<JsFuture, JsValue> {
        let tables: Array = changes.iter().map(|&(table, _)| JsValue::from(table)).collect();
        let transaction =
            self.0.transaction_with_str_sequence_and_mode(&tables, IdbTransactionMode::Readwrite)?;
        for (table, value) in changes {
            let table = transaction.object_store(table)?;
            match value {
                Some(value) => table.put_with_key(value, &key.into())?,
                None => table.delete(&key.into())?,
            };
        }
        let finished = Promise::new(&mut |resolve, reject| {
            transaction.set_oncomplete(Some(&resolve));
            transaction.set_onabort(Some(&reject));
        });
        transaction.unchecked_ref::<Committable>().commit()?;
        Ok(finished.into())
    }
}

#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    /// web-sys marks its own `commit` as deprecated, though the standard does not.
    type Committable;

    #[wasm_bindgen(method, catch)]
    fn commit(this: &Committable) -> Result<(), JsValue>;
}

async fn result_of(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let finished = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    JsFuture::from(finished).await?;
    request.result()
}
