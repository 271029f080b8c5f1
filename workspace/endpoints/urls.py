from django.urls import path

from workspace.endpoints import api as rest
from workspace.endpoints import views

pages = [
    path("endpoints/", views.endpoint_list, name="endpoint-list"),
    path("endpoints/test/", views.endpoint_test, name="endpoint-test"),
    path("endpoints/sendings/<int:pk>/resume/", views.sending_resume, name="sending-resume"),
]

api = [
    path("endpoints/", rest.EndpointList.as_view(), name="endpoint-list"),
    path("endpoints/test/", rest.EndpointTest.as_view(), name="endpoint-test"),
    path("sendings/", rest.SendingList.as_view(), name="sending-list"),
    path("sendings/<int:pk>/resume/", rest.SendingResume.as_view(), name="sending-resume"),
]
