#include "strategies.h"

namespace qs {

// A sliding window whose slots are objects. The client keeps them in an `ObjectPool`.
extern const Strategy kPoolStrategy{.name = "pool",
                                    .label = QT_TRANSLATE_NOOP("qs::Tr", "Object pool"),
                                    .queueTimeout = std::chrono::seconds(30),
                                    .lendsObjects = true};

} // namespace qs
