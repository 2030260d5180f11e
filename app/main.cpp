#include "app/cli/cli.h"
#include "app/cli/interruption.h"
#include "ui/studio.h"

int main(int argc, char** argv) {
  if (seamline::cli::handles(argc, argv)) return seamline::cli::run(argc, argv);
  const seamline::cli::Interruption interruption;
  return seamline::run_studio(argc, argv);
}
