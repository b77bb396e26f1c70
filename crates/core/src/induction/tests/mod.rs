mod examples;
mod generated;
mod oracle;
