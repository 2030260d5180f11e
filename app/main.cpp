#include "app/cli/cli.h"
#include "ui/studio.h"

int main(int argc, char** argv) {
  if (seamline::cli::handles(argc, argv)) return seamline::cli::run(argc, argv);
  return seamline::run_studio(argc, argv);
}
