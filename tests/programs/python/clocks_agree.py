"""Every clock tells the same time, and moves with a sleep or a spin."""
import logging
import sched
import time
from datetime import date, datetime, timedelta, timezone

start, since = datetime.now(), time.perf_counter()
timetable = sched.scheduler()
timetable.enter(0.04, 1, print, ("second",))
timetable.enter(0.02, 1, print, ("first",))
timetable.run()
print(datetime.now() - start > timedelta(milliseconds=39), time.perf_counter() - since > 0.039)

moments = [datetime.now(timezone.utc).timestamp(), datetime.today().timestamp(),
           time.mktime(time.localtime()), time.time_ns() / 1e9,
           time.mktime(time.strptime(time.ctime())), logging.makeLogRecord({}).created]
print([abs(moment - time.time()) < 60 for moment in moments])
print(abs(date.today().year - int(time.strftime("%Y"))) <= 1, type(start) is datetime)

end = time.time() + 0.03
while time.time() < end:
    pass
print("spun")
