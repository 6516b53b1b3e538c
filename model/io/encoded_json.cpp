#include "encoded_json.h"

#include "tr.h"

#include <QByteArray>

namespace qs {

void encodeMembers(Json &object, const char *key, const std::vector<std::string> &members)
{
    Json moved = Json::object();
    for (const std::string &member : members) {
        if (object.contains(member)) {
            moved[member] = std::move(object[member]);
            object.erase(member);
        }
    }
    object[key] = QByteArray::fromStdString(dumpJson(moved)).toBase64().toStdString();
}

void decodeMembers(Json &object, const char *key)
{
    if (!object.contains(key))
        return;
    const Json &text = object[key];
    const auto decoded = QByteArray::fromBase64Encoding(
        QByteArray::fromStdString(text.is_string() ? text.get<std::string>() : std::string()),
        QByteArray::AbortOnBase64DecodingErrors);
    Json members;
    try {
        members = parseJson(decoded.decoded.toStdString());
    } catch (const InputError &) {
        // Its words would quote what is hidden.
    }
    if (!decoded || !members.is_object() || members.contains(key))
        throw InputError(QLatin1String(key), Tr::tr("is damaged; start again from a fresh copy"));
    object.erase(key);
    for (const auto &member : members.items()) {
        if (object.contains(member.key()))
            throw InputError(QString::fromStdString(member.key()),
                             Tr::tr("is hidden in this file, and cannot be changed"));
        object[member.key()] = member.value();
    }
}

} // namespace qs
