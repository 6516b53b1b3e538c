#pragma once

#include "json.h"

// Keeps a part of a file from being read at a glance. This is no encryption: whoever can run the
// file can decode it.

namespace qs {

/// Moves those of the members that `object` has into one text, under `key`.
void encodeMembers(Json &object, const char *key, const std::vector<std::string> &members);
/// Undoes that, if `object` has the key. Throws an `InputError`.
void decodeMembers(Json &object, const char *key);

} // namespace qs
