fn main() {
    irlens_web::start_worker(irlens_ide::Workbench::answer);
}
