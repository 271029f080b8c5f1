from django.urls import path

from workspace.jobs import api as rest
from workspace.jobs import views

pages = [
    path("jobs/", views.job_list, name="job-list"),
    path("jobs/<int:pk>/progress/", views.job_progress, name="job-progress"),
    path("jobs/<int:pk>/cancel/", views.job_cancel, name="job-cancel"),
    path("jobs/<int:pk>/resume/", views.job_resume, name="job-resume"),
]

api = [
    path("jobs/", rest.JobList.as_view(), name="job-list"),
    path("jobs/<int:pk>/", rest.JobDetail.as_view(), name="job"),
    path("jobs/<int:pk>/cancel/", rest.JobCancel.as_view(), name="job-cancel"),
    path("jobs/<int:pk>/resume/", rest.JobResume.as_view(), name="job-resume"),
]
