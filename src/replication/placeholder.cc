#include "replication/service_name.h"
