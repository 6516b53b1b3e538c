#pragma once

#include <QLayout>
#include <QLineEdit>

namespace qs {

/// `entry`, for the file of trusted certificates, with a button to choose one.
QLayout *certificateRow(QLineEdit *entry);

} // namespace qs
