#pragma once

#include "compute/device/host_converter.h"
