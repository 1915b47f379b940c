using System.Net.Mail;

namespace Parking.Data
{
    public class Wardens
    {
        public void Tell(string plate)
        {
            using (var mail = new SmtpClient())
            {
                mail.Send("permits@example.org", "wardens@example.org", "No longer valid: " + plate, "");
            }
        }
    }
}
